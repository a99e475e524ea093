/**
 * Runs first in every Node process of an agent. Node 20 reads no proxy variables, and on any Node a
 * client with an agent of its own passes them by. So this sends each connection that is opened for
 * HTTP through the proxy, and leaves others, such as a database's, alone. Its text is written to a
 * file, so it may use nothing from outside itself.
 */
export function preload(load, address, { names, openings, authority }) {
  const [channels, http, net, tls] = ["diagnostics_channel", "http", "net", "tls"].map(load);
  const proxy = new URL(address);
  const login = btoa(`${proxy.username}:${proxy.password}`);
  let isForHttp = false;
  const claim = (options) => {
    const isHttp = isForHttp || /^(h2|http\/1)/.test(options?.ALPNProtocols?.[0]);
    isForHttp = false;
    return isHttp && options?.port && !options.socket && !options.socketPath &&
      !(options.host === proxy.hostname && String(options.port) === proxy.port);
  };
  // Both of these open the connection before anything else can run.
  const expect = () => {
    isForHttp = true;
    queueMicrotask(() => isForHttp = false);
  };
  channels.subscribe("undici:client:beforeConnect", expect);
  const { createSocket } = http.Agent.prototype;
  http.Agent.prototype.createSocket = function (...args) {
    expect();
    return createSocket.apply(this, args);
  };

  const [{ connect }, { connect: connectSecurely }] = [net.Socket.prototype, tls];
  const tunnel = (socket, { host, port }) => {
    const name = net.isIPv6(host) ? `[${host}]` : host ?? "localhost";
    connect.call(socket, Number(proxy.port), proxy.hostname).setNoDelay().write(
      `CONNECT ${name}:${port} HTTP/1.1\r\nProxy-Authorization: Basic ${login}\r\n` +
        "Prefer: no-reply\r\n\r\n",
    );
    return socket;
  };
  net.Socket.prototype.connect = function (...args) {
    const [options, onConnect] = Array.isArray(args[0]) ? args[0] : args;
    if (!claim(options)) return connect.apply(this, args);
    if (onConnect) this.once("connect", onConnect);
    return tunnel(this, options);
  };
  // A client's own list of authorities takes the place of NODE_EXTRA_CA_CERTS.
  const trusting = (options) =>
    options.ca ? { ...options, ca: [options.ca, authority].flat() } : options;
  tls.connect = (...args) => {
    // HTTP/2 gives the port and the host first.
    const at = args.findIndex((each) => typeof each === "object");
    const options = { port: args[0], ...at === 2 && { host: args[1] }, ...args[at] };
    if (String(options.socket?.remotePort) === proxy.port) {
      // A client's own tunnel. Node 24 drops it if the handshake is answered within one tick.
      const secure = connectSecurely(...args.with(at, trusting(args[at])));
      if (secure._handle) secure._handle.hasPendingRead = () => false;
      return secure;
    }
    if (at === -1 || !claim(options)) return connectSecurely(...args);
    const socket = tunnel(new net.Socket(), options);
    const secure = connectSecurely({ ...trusting(options), socket }, args[at + 1]);
    // HTTP/2 works out from this which origin it is connected to.
    return Object.defineProperty(secure, "remotePort", { value: Number(options.port) });
  };

  const [children, { env: own }] = ["child_process", "process"].map(load);
  const ours = Object.fromEntries(names.map((name) => [name, own[name]]));
  const connected = (env, words) => {
    // Such a Node may not read this script, and would not start.
    const line = words.flat().filter((each) => typeof each === "string").join(" ");
    if (/--(experimental-)?permission\b/.test(line)) return env;
    const all = { ...ours };
    // Node takes the inherited keys too.
    for (const name in env) all[name] = env[name];
    for (const [name, [opening, separator]] of Object.entries(openings)) {
      if (!all[name]?.includes(opening)) {
        all[name] = [opening, all[name] || []].flat().join(separator);
      }
    }
    return all;
  };
  const { spawn } = children.ChildProcess.prototype;
  children.ChildProcess.prototype.spawn = function (options) {
    const env = Object.fromEntries(options.envPairs.map((pair) => pair.split(/(?<!^)=(.*)/s)));
    const envPairs = Object.entries(connected(env, options.args)).map((pair) => pair.join("="));
    return spawn.call(this, Object.assign(options, { envPairs }));
  };
  for (const name of ["spawnSync", "execSync", "execFileSync"]) {
    const start = children[name];
    children[name] = (...args) =>
      start(...args.map((each) => each?.env ? { ...each, env: connected(each.env, args) } : each));
  }
  load("module").syncBuiltinESMExports();
}
