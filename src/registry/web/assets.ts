import { Problem } from "../api/problem.ts";
import { cachedFor, type PageContext, send } from "./respond.ts";
import { SCRIPT } from "./script.ts";
import { STYLES } from "./styles/styles.ts";

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">
  <rect width="32" height="32" rx="7" fill="#24489f"/>
  <g fill="none" stroke="#fff" stroke-width="2.2" stroke-linejoin="round" stroke-linecap="round">
    <path d="M16 7l9 4.7-9 4.7-9-4.7z"/>
    <path d="M7 16.3l9 4.7 9-4.7M7 20.8l9 4.7 9-4.7"/>
  </g>
</svg>`;

const ASSETS = {
  "site.css": { type: "text/css", text: STYLES },
  "site.js": { type: "text/javascript", text: SCRIPT },
  "icon.svg": { type: "image/svg+xml", text: ICON },
};

const YEAR_SECONDS = 31_536_000;

let revision: string | undefined;

/** The address changes with the content, so that it can be cached for good. */
export function assetPath(name: keyof typeof ASSETS): string {
  revision ??= checksumOf(JSON.stringify(ASSETS));
  return `/assets/${name}?v=${revision}`;
}

export function sendAsset(c: PageContext): Response {
  const [, asset] = Object.entries(ASSETS).find(([name]) => name === c.req.param("name")) ?? [];
  if (!asset) throw new Problem(404, "There is no such file.");
  return send(c, asset.type, asset.text, cachedFor(YEAR_SECONDS));
}

function checksumOf(text: string): string {
  let sum = 0;
  for (let at = 0; at < text.length; at++) sum = (Math.imul(sum, 31) + text.charCodeAt(at)) >>> 0;
  return sum.toString(36);
}
