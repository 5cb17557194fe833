import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { marked, type Token } from "marked";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));

/** Every page of the manual, as a path from the root. */
export const PAGES = [".", "docs", "examples"].flatMap((folder) =>
  readdirSync(join(ROOT, folder)).flatMap((name) => (name.endsWith(".md") ? join(folder, name) : [])),
);

/** Every token of a page, with those inside tables and lists. */
export function tokensOf(page: string) {
  const tokens: Token[] = [];
  const text = readFileSync(join(ROOT, page), "utf8");
  marked.walkTokens(marked.lexer(text), (token) => void tokens.push(token));
  return tokens;
}

export function blocksOf(page: string, ...languages: string[]): string[] {
  return tokensOf(page).flatMap((token) =>
    token.type === "code" && languages.includes(token.lang) ? token.text : [],
  );
}

/** Puts the tests' own places for the manual's. Nothing runs that could still reach one of the manual's hosts. */
export function withStandIns(text: string, standIns: Record<string, string> = {}) {
  const replaced = (by) =>
    Object.keys(standIns).reduce((all, place) => all.replaceAll(place, by(place)), text);
  const host = /\b\d+(\.\d+){3}\b|(?<!--origin \w+):\/\/\w[^\s"]*/.exec(replaced(() => " "));
  if (host) throw new Error(`No stand-in for ${host[0]}.`);
  return replaced((place) => standIns[place]);
}
