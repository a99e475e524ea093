"""Lets AgentProof's cassettes record a Python function. Copy this file beside your agent.

    @recorded_tool("refund")
    def refund(order, amount): ...

Within a trial the agent gets the result as plain JSON, whether it is recorded or replayed. A tool
that calls another in a thread must do so through `contextvars.copy_context().run`.
"""

import builtins, contextvars, functools, inspect, json, os, urllib.request

# These hold an object or a framework's state, and are no part of the call.
CONTEXTS = ("self", "cls", "ctx", "context")
_nested = contextvars.ContextVar("nested", default=False)


def _dumps(content):
    plain = lambda value: sorted(value) if isinstance(value, set) else getattr(value, "__dict__", str(value))
    return json.dumps(content, default=plain)


def _post(url, content):
    with urllib.request.urlopen(url, _dumps(content).encode()) as response:
        return json.load(response)


def recorded_tool(name, errors=()):
    """`errors` are exception classes of your own, for a replay to raise again."""

    def wrap(tool):
        def begin(args, kwargs):
            url = os.environ.get("AGENTPROOF_TOOLS_URL")
            given = inspect.signature(tool).bind(*args, **kwargs).arguments
            own = {key: value for key, value in given.items() if key not in CONTEXTS}
            answer = _post(url, {"name": name, "args": own, "nested": _nested.get()}) if url else {"run": None}
            if "error" in answer:
                kinds = {**vars(builtins), **{kind.__name__: kind for kind in errors}}
                kind = kinds.get(answer.get("fields", {}).get("name"))
                is_error = isinstance(kind, type) and issubclass(kind, Exception)
                raise (kind if is_error else RuntimeError)(answer["error"])
            return answer

        def end(answer, result=None, error=None):
            failure = error and {"error": str(*error.args[:1]), "fields": {"name": type(error).__name__}}
            if answer["run"]:
                _post(answer["run"], failure or {"result": result})
            if error:
                raise error
            return json.loads(_dumps(result)) if answer["run"] and not _nested.get() else result

        def call(*args, **kwargs):
            answer = begin(args, kwargs)
            if "run" not in answer:
                return answer.get("result")
            outer = _nested.set(True)
            try:
                result = tool(*args, **kwargs)
            except Exception as error:
                end(answer, error=error)
            finally:
                _nested.reset(outer)
            return end(answer, result)

        async def call_async(*args, **kwargs):
            answer = begin(args, kwargs)
            if "run" not in answer:
                return answer.get("result")
            outer = _nested.set(True)
            try:
                result = await tool(*args, **kwargs)
            except Exception as error:
                end(answer, error=error)
            finally:
                _nested.reset(outer)
            return end(answer, result)

        return functools.wraps(tool)(call_async if inspect.iscoroutinefunction(tool) else call)

    return wrap
