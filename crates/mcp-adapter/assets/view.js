// The view of MCP Apps. It shows the HTML that the server drew, which comes in a result's `_meta`.

const main = document.querySelector("main");
const send = (message) => window.parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
const INITIALIZE = 1;

function adopt(hostContext) {
  if (hostContext?.theme) document.documentElement.style.colorScheme = hostContext.theme;
}

function show(result) {
  const drawing = result._meta?.["peil/html"];
  if (drawing) {
    main.innerHTML = drawing;
  } else {
    main.textContent = result.structuredContent?.summary ?? result.content?.[0]?.text ?? "";
  }
}

function reportSize() {
  const { width, height } = document.documentElement.getBoundingClientRect();
  const params = { width: Math.ceil(width), height: Math.ceil(height) };
  send({ method: "ui/notifications/size-changed", params });
}

window.addEventListener("message", ({ source, data }) => {
  if (source !== window.parent) return;
  const { id, method, params, result } = data;
  if (id === INITIALIZE && result) {
    adopt(result.hostContext);
    send({ method: "ui/notifications/initialized", params: {} });
    new ResizeObserver(reportSize).observe(document.documentElement);
  } else if (method === "ui/notifications/tool-result") {
    show(params);
  } else if (method === "ui/notifications/tool-cancelled") {
    main.textContent = "The call was cancelled.";
  } else if (method === "ui/notifications/host-context-changed") {
    adopt(params);
  } else if (method === "ping" || method === "ui/resource-teardown") {
    send({ id, result: {} });
  } else if (method && id !== undefined) {
    send({ id, error: { code: -32601, message: "Method not found" } });
  }
});

send({
  id: INITIALIZE,
  method: "ui/initialize",
  params: {
    protocolVersion: "2026-01-26",
    appInfo: { name: "peil", version: document.documentElement.dataset.version },
    appCapabilities: { availableDisplayModes: ["inline"] },
  },
});
