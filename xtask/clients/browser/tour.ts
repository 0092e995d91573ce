// Every other page, on the generated survey.

import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import type { Page } from "playwright-core";

import { type Visitors, choose, follow, press } from "./visitors.js";

export async function tourDemo(visitors: Visitors, owner: Page): Promise<void> {
  await importPoll(visitors, owner);
  await owner.goto("/surveys/demo");
  for (const title of await owner.locator(".menu a").allTextContents()) {
    await follow(owner, title);
    if (await owner.getByText("only an example").count()) await press(owner, "Show");
    assert.ok(await owner.locator(".report").count(), `${title} shows no result`);
    await visitors.inspect(owner, `demo-${title.toLowerCase().replaceAll(" ", "-")}`);
  }
  await filterAndDownload(visitors, owner);
  const others = {
    surveys: "/surveys",
    "demo-questions": "/surveys/demo/questions",
    "demo-scale": "/surveys/demo/questions/edit?code=support_speed",
    "demo-definition": "/surveys/demo/questions/definition",
    "demo-privacy": "/surveys/demo/privacy",
    audit: "/audit",
    "not-found": "/nowhere",
  };
  for (const [name, path] of Object.entries(others)) {
    await owner.goto(path);
    await visitors.inspect(owner, name);
  }
}

async function importPoll(visitors: Visitors, owner: Page): Promise<void> {
  await owner.goto("/import");
  await owner.locator("[name=file]").setInputFiles("poll.csv");
  await owner.getByText("Nothing is stored yet").waitFor();
  await visitors.inspect(owner, "import");
  await press(owner, "Store as “poll”");
  assert.match(owner.url(), /\/surveys\/poll\/results/);
}

async function filterAndDownload(visitors: Visitors, owner: Page): Promise<void> {
  await follow(owner, "NPS");
  await choose(owner.getByLabel("Split by"), "plan");
  const everyone = await owner.innerText(".provenance");
  await choose(owner.getByLabel("Question to test"), "role");
  await owner.getByLabel("Manager").check();
  await press(owner, "Show");
  const managers = await owner.innerText(".provenance");
  assert.notEqual(managers, everyone);
  await visitors.inspect(owner, "demo-filter");

  const saving = owner.waitForEvent("download");
  await owner.getByRole("button", { name: "Download HTML" }).click();
  const file = join(visitors.scratch, "report.html");
  await (await saving).saveAs(file);
  const report = await visitors.open();
  await report.goto(pathToFileURL(file).href);
  assert.equal(await report.innerText(".provenance"), managers);
  assert.match(await report.innerText("main"), /Only where role is one of Manager/);
  await visitors.inspect(report, "saved-report");
}
