/**
 * Runs first in every Python process of an agent. `http.client`, `urllib3`, `aiohttp` and a
 * transport of `httpx` pass the proxy variables by, and some clients bring a list of authorities of
 * their own. `INHERITED` is defined before it.
 */
export const SITE_CUSTOMIZE: string = String.raw`
import base64, importlib.machinery, importlib.util, os, socket, ssl, subprocess, sys, threading
from urllib.parse import urlsplit

here = os.path.dirname(__file__)
proxy = urlsplit(os.environ.get("AGENTPROOF_PROXY", ""))
wanted = threading.local()
look_up, connect = socket.getaddrinfo, socket.socket.connect
trust, start = ssl.SSLContext.load_verify_locations, subprocess.Popen.__init__
ours = {name: os.environ[name] for name in INHERITED["names"] if name in os.environ}


def is_for_http(frame):
    while frame.f_globals.get("__name__") == "socket":
        frame = frame.f_back
    clients = ("http.client", "urllib3.", "httpcore", "httplib2")
    return frame.f_globals.get("__name__", "").startswith(clients)


def asking_for_tunnel(host, port):
    target = ("[%s]:%s" if ":" in host else "%s:%s") % (host, port)
    login = base64.b64encode((proxy.username + ":" + proxy.password).encode()).decode()
    head = "CONNECT %s HTTP/1.1\r\nProxy-Authorization: Basic %s\r\nPrefer: no-reply\r\n\r\n"
    return (head % (target, login)).encode()


def look_up_proxy(host, port, *args, **kwargs):
    wanted.target = None
    if (host, port) == (proxy.hostname, proxy.port) or not is_for_http(sys._getframe(1)):
        return look_up(host, port, *args, **kwargs)
    wanted.target = (host, port)
    return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (proxy.hostname, proxy.port))]


def connect_through(self, address):
    target, wanted.target = getattr(wanted, "target", None), None
    connect(self, (proxy.hostname, proxy.port) if target else address)
    if target:
        self.sendall(asking_for_tunnel(*target))


def trust_ours_too(self, *args, **kwargs):
    trust(self, *args, **kwargs)
    trust(self, os.path.join(here, "added.pem"))


def start_connected(self, *args, **kwargs):
    if kwargs.get("env") is not None:
        given = {os.fsdecode(name): os.fsdecode(value) for name, value in kwargs["env"].items()}
        env = kwargs["env"] = {**ours, **given}
        for name, (opening, separator) in INHERITED["openings"].items():
            if opening not in env.get(name, ""):
                env[name] = separator.join(filter(None, [opening, env.get(name)]))
    start(self, *args, **kwargs)


def patch_aiohttp(module):
    init = module.ClientSession.__init__
    module.ClientSession.__init__ = lambda *a, **k: init(*a, **dict(k, trust_env=True))


def patch_async_httpcore(module):
    connect_tcp = module.AutoBackend.connect_tcp

    async def connect_tcp_through(self, host, port, *args, **kwargs):
        stream = await connect_tcp(self, proxy.hostname, proxy.port, *args, **kwargs)
        if (host, port) != (proxy.hostname, proxy.port):
            await stream.write(asking_for_tunnel(host, port))
        return stream

    module.AutoBackend.connect_tcp = connect_tcp_through


PATCHES = {
    "aiohttp.client": patch_aiohttp,
    "httpcore._backends.auto": patch_async_httpcore,
    "httpcore2._backends.auto": patch_async_httpcore,
}


class PatchingFinder:
    def find_spec(self, name, path, target=None):
        spec = name in PATCHES and importlib.machinery.PathFinder.find_spec(name, path)
        if not spec:
            return None
        run = spec.loader.exec_module

        def run_and_patch(module):
            run(module)
            PATCHES[name](module)

        spec.loader.exec_module = run_and_patch
        return spec


if proxy.port:
    socket.getaddrinfo, socket.socket.connect = look_up_proxy, connect_through
    ssl.SSLContext.load_verify_locations = trust_ours_too
    subprocess.Popen.__init__ = start_connected
    sys.meta_path.insert(0, PatchingFinder())

# This file stands in front of any other of its name, which must still run.
other = importlib.machinery.PathFinder.find_spec(__name__, [each for each in sys.path if each != here])
if other:
    other.loader.exec_module(importlib.util.module_from_spec(other))
`;
