// The editor's own program, which bakes when it finds itself in a worker.

const glue = await import(new URL("./hazer-web.js", import.meta.url).href);
await glue.default();
