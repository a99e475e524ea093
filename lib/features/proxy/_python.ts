/**
 * Runs first in every Python process of an agent. `http.client`, `urllib3` and `aiohttp` pass the
 * proxy variables by, and some clients bring a list of authorities of their own.
 */
export const SITE_CUSTOMIZE: string = String.raw`
import base64, importlib.machinery, importlib.util, os, socket, ssl, sys, threading
from urllib.parse import urlsplit

here = os.path.dirname(__file__)
proxy = urlsplit(os.environ.get("AGENTPROOF_PROXY", ""))
wanted = threading.local()
look_up, connect = socket.getaddrinfo, socket.socket.connect
trust = ssl.SSLContext.load_verify_locations


def is_for_http(frame):
    while frame.f_globals.get("__name__") == "socket":
        frame = frame.f_back
    return frame.f_globals.get("__name__", "").startswith(("http.client", "urllib3.", "httpcore"))


def look_up_proxy(host, port, *args, **kwargs):
    wanted.target = None
    if (host, port) == (proxy.hostname, proxy.port) or not is_for_http(sys._getframe(1)):
        return look_up(host, port, *args, **kwargs)
    wanted.target = ("[%s]:%s" if ":" in host else "%s:%s") % (host, port)
    return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (proxy.hostname, proxy.port))]


def connect_through(self, address):
    target, wanted.target = getattr(wanted, "target", None), None
    connect(self, address)
    if target:
        login = base64.b64encode((proxy.username + ":" + proxy.password).encode()).decode()
        head = "CONNECT %s HTTP/1.1\r\nProxy-Authorization: Basic %s\r\nPrefer: no-reply\r\n\r\n"
        self.sendall((head % (target, login)).encode())


def trust_ours_too(self, *args, **kwargs):
    trust(self, *args, **kwargs)
    trust(self, os.path.join(here, "added.pem"))


class AiohttpFinder:
    def find_spec(self, name, path, target=None):
        spec = name == "aiohttp.client" and importlib.machinery.PathFinder.find_spec(name, path)
        if not spec:
            return None
        run = spec.loader.exec_module

        def run_and_patch(module):
            run(module)
            init = module.ClientSession.__init__
            module.ClientSession.__init__ = lambda *a, **k: init(*a, **dict(k, trust_env=True))

        spec.loader.exec_module = run_and_patch
        return spec


if proxy.port:
    socket.getaddrinfo, socket.socket.connect = look_up_proxy, connect_through
    ssl.SSLContext.load_verify_locations = trust_ours_too
    sys.meta_path.insert(0, AiohttpFinder())

# This file stands in front of any other of its name, which must still run.
other = importlib.machinery.PathFinder.find_spec(__name__, [each for each in sys.path if each != here])
if other:
    other.loader.exec_module(importlib.util.module_from_spec(other))
`;
