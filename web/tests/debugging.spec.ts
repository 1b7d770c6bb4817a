import { readFileSync } from "node:fs";
import { expect, fragment, test } from "./page";

// A table on arm64 starts with two buckets, and the third selector replaces it with one of four.
const robot = `#import <Foundation/Foundation.h>
@interface Robot : NSObject
@property int battery;
@end
@implementation Robot
- (void)advance {}
- (void)retreat {}
@end
int main(void) {
    Robot *robot = [Robot alloc];
    [robot advance];
    [robot retreat];
    [robot retreat];
    robot.battery = 80;
    return 0;
}
`;

test("one click shows a method landing in a bucket", async ({ visitor }) => {
  await visitor.open();
  await expect(visitor.page.locator(".tok-keyword").first()).toBeVisible();
  await visitor.press("Run");
  await expect(visitor.picture("cache")).toContainText(/bucket \d was free, and now holds wave/);
  await expect(visitor.picture("object")).toContainText("nonpointer = 1");
  await expect(visitor.picture("graph")).toContainText("Robot metaclass");
});

test("several files, errors in place, and breakpoints that follow an edit", async ({ visitor, page }) => {
  await visitor.open(fragment("int main(void) { return 0; }"));
  await page.getByRole("button", { name: "Add a file" }).click();
  await page.getByLabel("File name").fill("answer.h");
  await page.keyboard.press("Enter");
  await visitor.write("enum { answer = 42 };");
  await visitor.press("main.m");
  await visitor.write('#import "answer.h"\nint main(void) {\n    int n = answr;\n    return n;\n}\n');
  await expect(page.locator(".compile-error")).toContainText("use of undeclared identifier 'answr'");
  await expect(page.locator(".error-line")).toHaveText("    int n = answr;");

  await visitor.write('#import "answer.h"\nint main(void) {\n    int n = answer;\n    return n;\n}\n');
  await expect(page.locator(".compile-error")).toHaveCount(0);
  await page.locator(".cm-lineNumbers").getByText("4", { exact: true }).click();
  await expect(page.locator(".breakpoint")).toHaveCount(1);
  await visitor.type("breakpoint modify -c \"n != 'x'\"");
  await visitor.editor.press("ControlOrMeta+Home");
  await page.keyboard.insertText("// a line\n");
  await visitor.press("Run");
  await expect(visitor.currentLine).toHaveText("    return n;");
  await expect(page.locator("#variables")).toContainText("42");
  await visitor.type("breakpoint list");
  await expect(visitor.output).toContainText("Condition: n != 'x'");
});

test("the controls and their keys step both ways", async ({ visitor, page }) => {
  await visitor.open(fragment(robot, ["b 11", "run"]));
  for (const [key, line] of [
    ["F11", "- (void)advance {}"],
    ["Shift+F11", /\[robot (advance|retreat)\]/],
    ["F10", "[robot retreat];"],
  ] as const) {
    await page.keyboard.press(key);
    await visitor.settle();
    await expect(visitor.currentLine).toContainText(line);
  }
  await visitor.type("thread until 15");
  await visitor.press("Back");
  await expect(visitor.currentLine).toContainText("robot.battery = 80;");
  await visitor.press("Continue");
  await expect(visitor.status).toHaveText("Exited: status 0");
});

test("the pickers offer only targets that exist", async ({ visitor, page }) => {
  await visitor.open(fragment(robot, ["b 11", "run"]));
  const picker = page.locator("#target");
  await expect(picker.getByLabel("objc4 release")).not.toContainText("750"); // no arm64 Mac ran it
  await picker.getByLabel("CPU").selectOption("x86_64");
  await expect(picker.getByLabel("System").locator("option")).toHaveText(["macOS", "Simulator"]);
  await picker.getByLabel("objc4 release").selectOption("750");
  await expect(visitor.picture("cache")).toContainText("x86_64/macos/750");
  await expect(visitor.currentLine).toContainText("[robot advance];");
});

test("the prompt has history, completion, pasted transcripts and addresses", async ({ visitor, page }) => {
  await visitor.open(fragment(robot));
  await visitor.command.evaluate((input) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "(lldb) b 15\r\n(lldb) run\r\nProcess 1 stopped\r\n(lldb) p robot.battery\r\n");
    input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
  });
  await expect(visitor.output).toContainText("(int) $0 = 80");
  await expect(visitor.output).not.toContainText("error");
  await visitor.settle();

  await visitor.command.press("ArrowUp");
  await expect(visitor.command).toHaveValue("p robot.battery");
  await visitor.command.fill("p rob");
  await visitor.command.press("Tab");
  await expect(visitor.command).toHaveValue("p robot");
  await visitor.type("p robot");
  await visitor.output.getByRole("button").last().click();
  await expect(visitor.output).toContainText(/objc whatis 0x\w+.*Robot/s);

  await visitor.type("expression");
  await expect(page.locator("#prompt-label")).not.toContainText("rtdb");
  await visitor.type("20 +", "22", "");
  await expect(visitor.output).toContainText("= 42");
});

test("a send shows its hash, probes, insert and growth, with changes marked", async ({ visitor, page }) => {
  await visitor.open(fragment(robot, ["b 13", "run"]));
  const cache = visitor.picture("cache");
  await expect(cache).toContainText(/hash\s*0x\w+ & 1 = \d/);
  await expect(cache).toContainText(/bucket \d was free, and now holds retreat/);
  await visitor.press("Send stage");
  await expect(page.locator(".tab.listing")).toHaveText("objc_msgSend");
  await expect(cache).not.toContainText("hash");
  await visitor.type("objc step --all");
  await expect(cache).toContainText(/hit\s*bucket \d holds retreat/);

  await visitor.type("b 15", "continue");
  await expect(cache).toContainText("from 2 buckets to 4");
  await expect(visitor.picture("object")).toContainText("50 00 00 00");
  await expect(visitor.picture("object").locator("rect.changed").first()).toBeVisible();
  await expect(visitor.picture("graph").locator("rect.changed")).toHaveCount(0);

  await page.locator("#variables summary", { hasText: "robot" }).click();
  await expect(page.locator("#variables")).toContainText("_battery");
  await page.locator("#frames .frame").nth(1).click();
  await expect(visitor.output).toContainText("frame select 1");
});

test("libobjc's outline appears at a stop inside it, and takes breakpoints", async ({ visitor, page }) => {
  await visitor.open(fragment(robot, ["b 11", "run", "b cache_t::insert", "continue"]));
  await expect(page.locator(".tab.listing")).toContainText("cache_t::insert");
  await expect(visitor.currentLine).toContainText("+initialize");
  await page.locator(".cm-lineNumbers").getByText("5", { exact: true }).click();
  await expect(page.locator(".breakpoint")).toHaveCount(2);
  await visitor.press("Continue");
  await expect(visitor.currentLine).toContainText("m = capacity - 1");
  await expect(page.locator("#variables")).toContainText("<not yet assigned>");
  await visitor.press("Over");
  await expect(page.locator("#variables .changed").first()).toBeVisible();
});

test("threads are listed and can be chosen", async ({ visitor, page }) => {
  const source = `#import <Foundation/Foundation.h>
int main(void) {
    dispatch_async(dispatch_queue_create("kitchen", NULL), ^{
        puts("cooking");
    });
    sleep(1);
}`;
  await visitor.open(fragment(source, ["b 4", "run"]));
  await expect(page.locator("#frames .thread[aria-current=true]")).toContainText("kitchen");
  await page.locator("#frames .thread").first().click();
  await expect(visitor.currentLine).toContainText("sleep(1);");
});

test("two targets stand side by side", async ({ visitor }) => {
  await visitor.open(fragment(robot, ["b 12", "run"]));
  await visitor.press("Compare");
  await expect(visitor.picture("cache")).toContainText([/arm64.*mask 1/s, /x86_64.*mask 3/s]);
  await visitor.type("p sizeof(long double)");
  await expect(visitor.output).toContainText(["$0 = 8", "$0 = 16"]);
});

test("pictures save as SVG and PNG", async ({ visitor, page }) => {
  await visitor.open(fragment(robot, ["b 12", "run"]));
  for (const [format, start] of [
    ["SVG", "<svg"],
    ["PNG", "\x89PNG"],
  ] as const) {
    const download = page.waitForEvent("download");
    await page.locator(".picture.cache").getByRole("button", { name: format }).click();
    expect(readFileSync(await (await download).path(), "latin1").slice(0, 4)).toBe(start);
  }
});

test("an article is replayed, and the prompt goes on from its end", async ({ visitor, page }) => {
  const fence = "```";
  const program = "int main(void) {\n    int total = 42;\n    return total;\n}";
  const transcript = "(lldb) p total\n(int) $0 = 42\n(lldb) p sizeof(total)\n(unsigned long) $1 = 8";
  await visitor.open();
  await page.locator("#replay").click();
  await page.locator("#article").fill([fence, program, fence, "Then:", fence, transcript, fence].join("\n"));
  await page.getByRole("dialog").getByRole("button", { name: "Replay" }).click();
  await expect(page.locator(".verdicts li")).toContainText([/^same/, /^differs.*8.*4/]);
  await expect(visitor.currentLine).toBeVisible();
  await visitor.type("p total * 2");
  await expect(visitor.output).toContainText("= 84");
  await page.reload();
  await expect(visitor.output).toContainText("= 84");
});

test("long output ends in view, and its oldest and widest lines can be scrolled to", async ({ visitor }) => {
  const program = `#include <stdio.h>
int main(void) {
    printf("first%400s\\n", "wide");
    for (int i = 0; i < 500; i++) printf("line %d\\n", i);
}`;
  await visitor.open(fragment(program, ["run", ...Array(100).fill("p 6 * 7"), "p 99 + 1"]));
  await expect(visitor.output.getByText("= 100")).toBeInViewport();
  await visitor.output.evaluate((log) => log.scrollTo(0, 0));
  await expect(visitor.output.getByText("first")).toBeInViewport();
  await expect.poll(() => visitor.output.evaluate((log) => log.scrollWidth > 2 * log.clientWidth)).toBe(true);
});
