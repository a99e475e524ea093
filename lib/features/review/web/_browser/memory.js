/**
 * What outlasts a reload. Each tab has its own, since two tabs may be two reviewers. What is typed
 * is not masked yet, so it is never put in the storage that outlasts the tab.
 */
export function createMemory({ say }) {
  function store(name) {
    // This serves until a reload if the browser's storage is full or turned off.
    const held = new Map();
    return {
      get(key) {
        try {
          return held.has(key) ? held.get(key) : JSON.parse(globalThis[name][key] ?? "null");
        } catch {
          return null;
        }
      },
      set(key, value) {
        try {
          if (value === null) globalThis[name].removeItem(key);
          else globalThis[name].setItem(key, JSON.stringify(value));
          held.delete(key);
        } catch {
          held.set(key, value);
          say("The browser will not store this, so a reload would lose it.", "pending");
        }
      },
    };
  }

  const address = {
    read: () => Object.fromEntries(new URLSearchParams(location.hash.slice(1))),
    /** Opening another item is a step that Back undoes. */
    write(place) {
      const { item } = address.read();
      const hash = new URLSearchParams(Object.entries(place).filter(([, value]) => value));
      const isStep = item !== undefined && item !== place.item;
      history[isStep ? "pushState" : "replaceState"](null, "", `#${hash}`);
    },
  };

  /** Unlike storage, a cookie is the same on every port, and the server may take a new one. */
  const cookie = (key) => `agentproof-${encodeURIComponent(key)}=`;
  const host = {
    get(key) {
      const found = document.cookie.split("; ").find((one) => one.startsWith(cookie(key)));
      return found && new URLSearchParams(`value=${found.slice(cookie(key).length)}`).get("value");
    },
    set(key, value) {
      const terms = `path=/; samesite=strict; max-age=${365 * 24 * 3600}`;
      document.cookie = `${cookie(key)}${encodeURIComponent(value)}; ${terms}`;
    },
  };

  return { tab: store("sessionStorage"), browser: store("localStorage"), host, address };
}
