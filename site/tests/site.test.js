import assert from "node:assert/strict";
import {
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { checkout, launch, until } from "./driver.js";

const sample = (name) => join(checkout, "crates/demos/charts", name);
const DOOR = `machine 门 {
    event 开;
    state 关闭 { on 开 -> 打开; }
    state 打开 { after 2 -> 关闭; }
}

test "it stays open" {
    send 开;
    wait 5;
    expect in(打开);
}
`;

let site;
before(async () => {
  mkdirSync(join(checkout, "site/screenshots"), { recursive: true });
  site = await launch();
  site.fsm("demo", "guard", "--agents", "9", "--ticks", "3000", "-o", "run.fsmrec");
});
after(() => site.close());

function inTab(name, { at, prepare }, use) {
  test(name, async () => {
    const tab = await site.tab(at, prepare);
    try {
      await use(tab);
    } finally {
      await tab.screenshot(name.replaceAll(/\W+/g, "-"));
      await tab.close();
    }
  });
}

const says = (tab, pattern) =>
  until(async () => pattern.test(await tab.message()), tab.message.bind(tab));

test("the whole site is under 8 MB", () => {
  const dist = join(checkout, "site/dist");
  const bytes = readdirSync(dist).reduce((sum, name) => sum + statSync(join(dist, name)).size, 0);
  assert.ok(bytes < 8e6, `${bytes} bytes`);
});

inTab("it opens on a playing demo, whose place is a link", {}, async (tab) => {
  await tab.sees("villager, seed 1");
  await tab.sees(/^\d{3,}× to tick/);
  assert.equal(await tab.find("Connect…"), undefined);

  await tab.follow("#demo=villager&set=speed%3D20&tick=500&tab=what-if");
  await tab.sees("Branch after tick 500");
  await tab.press("ArrowRight");
  await tab.hasAddress("#demo=villager&set=speed%3D20&tick=501&tab=what-if");
  await tab.click("10");
  await tab.type("25\n");
  await tab.click("Branch after tick 501");
  await tab.sees(/MIN_SLEEP=25/);
  await tab.link();
  await tab.sees(/without your changes/);

  await tab.follow("#demo=dragon");
  await says(tab, /cannot be followed.*dragon/);
});

inTab("a dropped recording is looked into, and goes nowhere", {}, async (tab) => {
  await tab.drop(site.file("run.fsmrec"));
  await tab.sees("guard, seed 1");
  await tab.follow("#file=run.fsmrec&agent=guard+7&tick=2177&tab=why");
  await tab.sees("guard 7, tick 2177");
  assert.equal(await tab.page.title(), "run.fsmrec - fsm inspector");
  const rows = site.fsm("trace", "run.fsmrec", "--csv").split("\n");
  const [, , states, , , , x, y] = rows.find((it) => it.startsWith("2177,guard 7,")).split(",");
  await tab.sees(`guard 7: x ${x}, y ${y}`);
  for (const state of states.split("+")) await tab.sees(state);

  await tab.click("1000");
  const [tick] = (await tab.sees(/^guard 7, tick 1\d{3}$/)).text.match(/\d+$/);
  assert.equal(await tab.link(), `#file=run.fsmrec&agent=guard+7&tick=${tick}&tab=why`);

  await tab.press("Control+f");
  await tab.type("in(Look)\n");
  await tab.sees(/^\d+ match/);
  await tab.click("Doctor");
  await tab.sees("Examined 9 agents up to tick 3000.");
  await tab.click("Replay");
  const edited = readFileSync(sample("guard.fsm"), "utf8").replace("after 1.5s", "after 1s");
  await tab.choose(() => tab.click("Choose a chart…"), site.file("edited.fsm", edited));
  await tab.sees(/^Acts otherwise at tick/);

  await tab.click("Save…");
  const copy = await tab.download(() => tab.click("Download"));
  site.file(copy.name, copy.bytes);
  assert.deepEqual(site.fsm("trace", copy.name, "--csv").split("\n"), rows);
  await tab.click("Plots");
  await tab.click(/^Export ticks/);
  const table = await tab.download(() => tab.click("Download"));
  assert.match(table.bytes.toString(), /^tick,agent,state.*\n\d+,guard 7,/);

  const ownFile = new RegExp(`^GET ${site.url}([a-z_]+\\.(js|css|svg|wasm\\.gzip))?$`);
  assert.deepEqual(
    tab.requests.filter((it) => !ownFile.test(it)),
    [],
  );
});

inTab(
  "a link waits for its file",
  { at: "#file=run.fsmrec&agent=3&tick=9&tab=why" },
  async (tab) => {
    await says(tab, /Drop run.fsmrec on the page/);
    await tab.choose(() => tab.click("Open…"), site.file("run.fsmrec"));
    await tab.sees("guard 3, tick 9");
    await tab.follow("#file=run.fsmrec&agent=nobody&tick=12&tab=why");
    await tab.sees(/there is no agent `?nobody/);
    await tab.sees("guard 3, tick 12");
  },
);

const host = async (page) => {
  await page.route("**/runs/run.fsmrec", (it) => it.fulfill({ path: site.file("run.fsmrec") }));
  await page.route("**/runs/refused.fsmrec", (it) => it.abort());
};
const fetched = "#url=runs/run.fsmrec&agent=guard+7&tick=2177&tab=why";
inTab(
  "a recording is fetched, or the page says why not",
  { at: fetched, prepare: host },
  async (tab) => {
    await tab.sees("guard 7, tick 2177");
    assert.equal(await tab.link(), fetched);
    await tab.follow("#url=runs/missing.fsmrec");
    await says(tab, /^Cannot fetch runs\/missing.fsmrec: the server answered 404/);
    await tab.follow("#url=runs/refused.fsmrec");
    await says(tab, /cannot be reached/);
    truncateSync(site.file("vast.fsmrec", ""), 3e9);
    await tab.drop(site.file("vast.fsmrec"));
    await says(tab, /^Cannot open vast.fsmrec: it is too large for a browser/);
    await tab.drop(site.file("picture.png", "\x89PNG"));
    await tab.sees(/^cannot open picture.png: it is not a recording/);
    await tab.sees("guard 7, tick 2177");
  },
);

inTab("the page draws on while it reads a long log", {}, async (tab) => {
  const row = (_, at) => `${Math.floor(at / 50)},卫兵${at % 50},${["关闭", "打开"][(at >> 9) % 2]}`;
  const log = `tick,agent,state\n${Array.from({ length: 1_500_000 }, row).join("\n")}`;
  await tab.drop(site.file("门.fsm", DOOR), site.file("long.csv", log));
  const { text } = await tab.sees(/^[1-9]\d?%$/);
  await tab.sees(new RegExp(`^(?!${text})\\d+%$`));
  await tab.sees(/^卫兵\d+$/);
  await tab.sees("after 2");
});

inTab("a chart is edited with its library, and outlives a reload", {}, async (tab) => {
  await tab.drop(sample("skirmish/grunt.fsm"));
  await tab.sees("grunt.fsm");
  assert.equal(await tab.find("No problems"), undefined);
  await tab.drop(sample("skirmish/fighter.fsm"));
  await tab.sees("No problems");

  await tab.click("Chart");
  await tab.click("Add a state");
  await tab.type("Dance\n");
  await tab.sees("grunt.fsm (unsaved changes)");
  await tab.hasAddress("#editor");
  await tab.page.reload();
  await tab.sees("grunt.fsm (unsaved changes)");
  await tab.sees("Dance");

  const saved = await tab.download(() => tab.press("Control+s"));
  assert.equal(saved.name, "grunt.fsm");
  assert.match(`${saved.bytes}`, /use "fighter.fsm";.*state Dance;/s);
  assert.doesNotMatch(`${saved.bytes}`, /^behaviour/m);
  await tab.sees("grunt.fsm");

  const friend = await site.tab(await tab.link());
  await friend.sees("Dance");
  await friend.click("Dance");
  await friend.press("Delete");
  await friend.click("Tests");
  await friend.sees(/^(\d+) of \1 pass$/);
  await friend.close();
});

inTab("files that are dropped one straight after another are taken in turn", {}, async (tab) => {
  const log = site.file("short.csv", "tick,agent,state\n0,east,关闭\n0,west,打开\n9,west,关闭\n");
  await tab.dropInTurn([site.file("run.fsmrec")], [log, site.file("门.fsm", DOOR)]);
  await tab.sees("west");
  await tab.follow("#file=short.csv&agent=west&tick=4");
  await until(async () => (await tab.link()).includes("agent=west&tick=4"), String);

  await tab.dropInTurn([sample("skirmish/grunt.fsm")], [sample("skirmish/fighter.fsm")]);
  await tab.sees("No problems");
  assert.equal(await tab.page.title(), "grunt.fsm - fsm editor");
});

inTab("a dropped folder brings its libraries", {}, async (tab) => {
  cpSync(sample("skirmish"), site.file("ai/charts"), { recursive: true });
  await tab.drop(site.file("ai"));
  await tab.sees("archer.fsm");
  await tab.press("Control+Shift+s");
  await tab.type("sniper");
  assert.equal((await tab.download(() => tab.press("Enter"))).name, "sniper.fsm");
  await tab.hasAddress("#editor");
  await tab.page.reload();
  await tab.sees("sniper.fsm");
  await tab.sees("No problems");
  await tab.press("Control+o");
  await tab.click("ai/charts/fighter.fsm");
  await tab.sees("fighter.fsm");
});

inTab("two libraries with one name are not mixed up", {}, async (tab) => {
  const boss = `use "melee/attack.fsm";
use "ranged/attack.fsm";
machine Boss { event turn; state Near = Swing { on turn -> Far; } state Far = Shoot { on turn -> Near; } }`;
  for (const [folder, name] of Object.entries({ melee: "Swing", ranged: "Shoot" })) {
    mkdirSync(site.file(`boss/${folder}`), { recursive: true });
    site.file(`boss/${folder}/attack.fsm`, `behaviour ${name} { state ${name}ing; }`);
  }
  await tab.drop(site.file("boss/boss.fsm", boss), site.file("boss/melee/attack.fsm"));
  await tab.sees(/melee\/attack.fsm has the same name; drop the folder/);
  await tab.drop(site.file("boss"));
  await tab.sees("No problems");
});

inTab("a chart in Chinese is tried, tested and exported", {}, async (tab) => {
  await tab.drop(site.file("门.fsm", DOOR));
  await tab.sees("门.fsm");
  await tab.click("Try it");
  await tab.click("开", { first: true });
  await tab.sees(/^Tick 0 .* in 打开$/);

  const formats = ["Mermaid", "DOT", "PlantUML", "SCXML", "XState", "JSON", "SVG", "Rust"];
  for (const format of [...formats, "PNG"]) {
    const bytes = await tab.exported(format);
    if (format === "PNG") {
      writeFileSync(join(checkout, "site/screenshots/exported.png"), bytes);
      assert.equal(bytes.subarray(1, 4).toString(), "PNG");
    } else {
      assert.equal(`${bytes}`, site.fsm("export", "门.fsm", "--to", format.toLowerCase()));
    }
  }

  await tab.press("Control+e");
  await until(async () => {
    await tab.click("Copy to the clipboard");
    return tab.find("Copied the chart as PNG");
  }, String);
  const copied = () => tab.page.evaluate(async () => (await navigator.clipboard.read())[0]?.types);
  await until(async () => (await copied())?.includes("image/png"), copied);

  await tab.click("Tests");
  await tab.click("Open in the inspector");
  await tab.sees("Tick 5");
});

inTab("a picture that is drawn in slices is the same as one drawn whole", {}, async (tab) => {
  const state = (_, at) => `state 站${at} { on 走 -> 站${(at + 1) % 150}; }`;
  site.file("环.fsm", `machine 环 { event 走;\n${Array.from({ length: 150 }, state).join("\n")} }`);
  await tab.sees("Copy a link");
  const svg = site.fsm("export", "环.fsm", "--to", "svg");
  const differing = await tab.page.evaluate(async (svg) => {
    const pixels = async (file, type) => {
      const image = new Image();
      image.src = URL.createObjectURL(new Blob([file], { type }));
      await image.decode();
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d", {
        willReadFrequently: true,
      });
      context.drawImage(image, 0, 0);
      return context.getImageData(0, 0, image.width, image.height).data;
    };
    const { renderSvg } = await import("./svg.js");
    const sliced = await pixels(await renderSvg(svg, 1), "image/png");
    const whole = await pixels(svg, "image/svg+xml");
    return whole.reduce((count, value, at) => count + (value !== sliced[at]), 0);
  }, svg);
  assert.equal(differing, 0);
});

inTab("a large chart is exported by a worker, as the command line does it", {}, async (tab) => {
  const state = (_, at) => `state S${at} { on next -> S${(at + 1) % 100}; }`;
  const states = Array.from({ length: 100 }, state).join("\n");
  await tab.drop(site.file("ring.fsm", `machine Ring { event next;\n${states} }`));
  await tab.sees("ring.fsm");
  const worker = tab.page.waitForEvent("worker");
  assert.equal(`${await tab.exported("Rust")}`, site.fsm("export", "ring.fsm", "--to", "rust"));
  await worker;
  site.fsm("export", "ring.fsm", "--to", "png", "-o", "ring.png");
  const size = (png) => [16, 20].map((at) => png.readUInt32BE(at));
  const second = tab.page.waitForEvent("worker");
  assert.deepEqual(size(await tab.exported("PNG")), size(readFileSync(site.file("ring.png"))));
  await second;
});

inTab("saving the demo's chart reloads the demo", {}, async (tab) => {
  await tab.click("Edit the chart…");
  await tab.click("Create");
  await tab.click("Hungry");
  await tab.press("F2");
  await tab.type("Dance\n");
  await tab.download(() => tab.press("Control+s"));
  await tab.click("Inspector");
  await tab.sees(/^Reloaded villager.fsm at tick/);
  await tab.sees("Dance");
  await tab.page.reload();
  await tab.click("Editor");
  await tab.sees("villager.fsm");
  await tab.click("Inspector");
  await tab.sees("Dance");
});

const withoutJspi = (page) =>
  page.addInitScript(() => {
    delete WebAssembly.Suspending;
    delete WebAssembly.promising;
  });
inTab("with no JSPI, the page names the browsers that will do", { prepare: withoutJspi }, (tab) =>
  says(tab, /too old.*Firefox 153/),
);

const withoutWebGl = (page) =>
  page.addInitScript(() => {
    HTMLCanvasElement.prototype.getContext = () => null;
  });
inTab("with no WebGL, the page says so", { prepare: withoutWebGl }, (tab) =>
  says(tab, /needs WebGL/),
);

const throttle = async (page) => {
  const session = await page.context().newCDPSession(page);
  const conditions = { offline: false, latency: 0, downloadThroughput: 1e6, uploadThroughput: -1 };
  await session.send("Network.emulateNetworkConditions", conditions);
};
inTab("the download shows its progress", { prepare: throttle }, async (tab) => {
  const share = () => tab.page.getByRole("progressbar").evaluate((bar) => bar.value);
  await until(async () => (await share()) > 0.2, share);
  assert.ok((await share()) < 1);
});
