import { readFileSync } from "node:fs";
import { defineConfig, type Plugin } from "vite";

const GATEWAY = "http://127.0.0.1:8000";

/** The gateway serves the fonts, as the posters use the same files. */
const fonts: Plugin = {
  name: "fonts",
  transformIndexHtml: (_, { path }) =>
    path === "/index.html"
      ? [{ tag: "link", attrs: { rel: "stylesheet", href: "/fonts/fonts.css" }, injectTo: "head" }]
      : [],
};

/** Swagger UI comes already bundled, so Vite does not see what it holds. */
const swaggerNotices: Plugin = {
  name: "swagger-notices",
  generateBundle() {
    const source = ["NOTICE", "swagger-ui-bundle.js.LICENSE.txt"]
      .map((name) => readFileSync(`node_modules/swagger-ui-dist/${name}`, "utf8"))
      .join("\n");
    this.emitFile({ type: "asset", fileName: "NOTICE-swagger-ui.txt", source });
  },
};

export default defineConfig({
  plugins: [fonts, swaggerNotices],
  build: {
    outDir: "../services/lianzi/studio",
    emptyOutDir: true,
    // The Content-Security-Policy allows no data: URLs.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 2000,
    reportCompressedSize: false,
    license: { fileName: "LICENSES.txt" },
    rolldownOptions: { input: ["index.html", "docs.html"] },
  },
  server: { proxy: { "/v1": GATEWAY, "/fonts": GATEWAY, "/openapi.json": GATEWAY } },
});
