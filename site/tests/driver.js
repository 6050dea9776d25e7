import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const site = join(import.meta.dirname, "..");
export const checkout = join(site, "..");
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 90_000);

/** Serves what `cargo site --no-serve` has built, and starts Chromium. */
export async function launch() {
  const server = spawn("cargo", ["site", "--no-build", "--port", "0"], {
    cwd: checkout,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [line] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
  const [url] = String(line).match(/http\S+/);
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim(),
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
  });
  const folder = mkdtempSync(join(tmpdir(), "fsm-site-"));
  return {
    url,
    /** Runs the `fsm` command among the test's files. */
    fsm: (...args) =>
      execFileSync(process.env.FSM ?? join(checkout, "target/debug/fsm"), args, {
        cwd: folder,
        stdio: "pipe",
        maxBuffer: Infinity,
      }).toString(),
    file(name, contents) {
      if (contents !== undefined) writeFileSync(join(folder, name), contents);
      return join(folder, name);
    },
    async tab(fragment = "", prepare = async () => {}) {
      const context = await browser.newContext({
        viewport: { width: 1280, height: 720 },
        colorScheme: "dark",
        permissions: ["clipboard-read", "clipboard-write"],
      });
      context.setDefaultTimeout(PATIENCE_MS);
      const tab = new Tab(await context.newPage());
      await prepare(tab.page);
      await tab.page.goto(url + fragment);
      return tab;
    },
    async close() {
      await browser.close();
      server.kill();
      rmSync(folder, { recursive: true });
    },
  };
}

export async function until(find, describe) {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(50)) {
    const found = await find();
    if (found) return found;
  }
  throw new Error(await describe());
}

class Tab {
  errors = [];
  requests = [];

  constructor(page) {
    this.page = page;
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on("console", (it) => it.text().includes("panicked") && this.errors.push(it.text()));
    page.on("request", (it) => this.requests.push(`${it.method()} ${it.url()}`));
    page.on("dialog", (dialog) => dialog.accept());
  }

  /** What is written on the canvas, after two more frames. */
  texts() {
    return this.page.evaluate(async () => {
      const { shownText } = await import("./fsm_web.js");
      const frame = () => new Promise(requestAnimationFrame);
      try {
        shownText();
      } catch {
        return [];
      }
      await frame().then(frame);
      return JSON.parse(shownText());
    });
  }

  async find(wanted, { first } = {}) {
    const fits = ({ text }) => (wanted instanceof RegExp ? wanted.test(text) : text === wanted);
    return (await this.texts()).filter(fits).at(first ? 0 : -1);
  }

  sees(wanted, options) {
    const shown = async () => (await this.texts()).map((it) => it.text).join(" | ");
    const find = () => {
      if (this.errors.length > 0) throw new Error(this.errors.join("\n"));
      return this.find(wanted, options);
    };
    return until(find, async () => `${wanted} is not among: ${await shown()}`);
  }

  async click(wanted, options) {
    // A new menu or dialog takes a frame or two to find its place.
    await this.sees(wanted);
    const { x, y } = await this.sees(wanted, options);
    await this.page.mouse.move(x, y);
    await this.texts();
    await this.page.mouse.click(x, y);
    await this.texts();
  }

  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.texts();
    }
  }

  async type(text) {
    await this.page.keyboard.type(text);
    await this.texts();
  }

  /** Drops files or folders, as the system would. */
  drop(...files) {
    return this.dropInTurn(files);
  }

  async dropInTurn(...drops) {
    await this.sees("Copy a link");
    const session = await this.page.context().newCDPSession(this.page);
    for (const files of drops) {
      const data = { items: [], files, dragOperationsMask: 1 };
      for (const type of ["dragEnter", "dragOver", "drop"]) {
        await session.send("Input.dispatchDragEvent", { type, x: 600, y: 400, data });
      }
    }
  }

  async choose(ask, ...files) {
    const chooser = this.page.waitForEvent("filechooser");
    await ask();
    await (await chooser).setFiles(files);
  }

  async download(ask) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), ask()]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }

  /** The file that the editor's export dialog gives. */
  async exported(format) {
    await this.press("Control+e");
    await this.click(format);
    await until(async () => {
      await this.click("Save to a file…");
      return this.find("Download");
    }, String);
    return (await this.download(() => this.click("Download"))).bytes;
  }

  async follow(fragment) {
    await this.page.evaluate((it) => location.assign(it), fragment);
  }

  hasAddress(fragment) {
    const now = () => new URL(this.page.url()).hash;
    return until(() => now() === fragment, now);
  }

  async link() {
    await this.click("Copy a link");
    await this.sees(/^Copied/);
    return new URL(await this.page.evaluate(() => navigator.clipboard.readText())).hash;
  }

  message() {
    return this.page.getByRole("alert").locator("p").textContent();
  }

  async screenshot(name) {
    await this.page.screenshot({ path: join(site, "screenshots", `${name}.png`) });
  }

  async close() {
    await this.page.context().close();
    if (this.errors.length > 0) throw new Error(this.errors.join("\n"));
  }
}
