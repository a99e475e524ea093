"""Lets AgentProof's cassettes record a Python function. Copy this file beside your agent.

    @recorded_tool("refund")
    def refund(order, amount): ...
"""

import functools, inspect, json, os, urllib.request


def _post(url, content):
    with urllib.request.urlopen(url, json.dumps(content, default=str).encode()) as response:
        return json.load(response)


def recorded_tool(name):
    def wrap(tool):
        @functools.wraps(tool)
        def call(*args, **kwargs):
            url = os.environ.get("AGENTPROOF_TOOLS_URL")
            if not url:
                return tool(*args, **kwargs)
            arguments = inspect.signature(tool).bind(*args, **kwargs).arguments
            outcome = _post(url, {"name": name, "args": arguments})
            if "run" in outcome:
                try:
                    result = tool(*args, **kwargs)
                except Exception as error:
                    _post(outcome["run"], {"error": str(error)})
                    raise
                _post(outcome["run"], {"result": result})
                return result
            if "error" in outcome:
                raise RuntimeError(outcome["error"])
            return outcome.get("result")

        return call

    return wrap
