// One EventSource for all of a browser's pages that follow the same URL. A browser opens at most six
// connections to a server, so a stream for each page would leave none for requests.
//
// The page that opened the stream last owns it, and relays its events to the others. This uses
// nothing that needs a secure context, or that Chromium 87 lacks.

/**
 * Calls `onEvent(type, data)` for the stream's `message`, `ping` and `error` events, and with
 * `claim` or `release` when another page opens or closes the stream.
 */
export function createSharedStream(url, onEvent) {
  const channel = window.BroadcastChannel ? new BroadcastChannel(url) : null;
  let source = null;
  let ownRank = 0;
  let highestRank = 0;

  function closeSource() {
    source?.close();
    source = null;
  }

  function relayEvent({ type, data }) {
    if (type === "error") closeSource();
    channel?.postMessage({ type, data });
    onEvent(type, data);
  }

  channel?.addEventListener("message", ({ data: { type, data } }) => {
    if (type === "claim") {
      highestRank = Math.max(highestRank, data);
      if (data <= ownRank) return;
      closeSource();
    }
    if (!source) onEvent(type, data);
  });

  return {
    /** The server starts each connection with its latest message, so every page catches up. */
    open() {
      closeSource();
      // The random fraction decides between pages that claim in the same millisecond.
      ownRank = Math.max(Date.now(), Math.ceil(highestRank)) + Math.random();
      channel?.postMessage({ type: "claim", data: ownRank });
      source = new EventSource(url);
      for (const type of ["message", "ping", "error"]) source.addEventListener(type, relayEvent);
    },

    close() {
      if (source) channel?.postMessage({ type: "release" });
      closeSource();
    },
  };
}
