// The console serves Preact from its WebJar, beside the page's own modules.
export * from "preact";
