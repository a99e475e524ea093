# Any other language: keep one `agentproof guard` running, and ask it a line at a time.
# usage: python3 lines.py agentproof
import json, pathlib, subprocess, sys

policy = pathlib.Path(__file__).with_name("policy.suite.yaml")
guard = subprocess.Popen(
    [*sys.argv[1:], "guard", policy], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
)


def decide(transcript, name, args):
    call = {"name": name, "args": args}
    print(json.dumps({"transcript": transcript, "call": call}), file=guard.stdin, flush=True)
    return json.loads(guard.stdout.readline())


messages = [{"role": "user", "content": "Refund the 42 dollars."}]
for amount in (4200, 42):
    if decide(messages, "refund", {"amount": amount})["decision"] == "allow":
        print("refunded", amount)
guard.communicate()
