//! A server whose memory is capped, and one with more surveys than its budget holds.

use std::{
    collections::BTreeMap,
    fs,
    path::Path,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::json;

use super::load::{DEFINITION, file_of};
use crate::{
    process::free_port,
    site::{Client, Reply, Server, Site},
};

const CAP_KIB: usize = 1_000_000_000 / 1024;
const CALLERS: usize = 40;
const NPS: &str = "/api/v1/surveys/poll/analyses/get_nps";

const ACCOUNTS: usize = 1_000;
const SURVEYS: usize = 10;
const BUDGET_MIB: usize = 16;

/// One account sends what is past each limit, from many connections at once, while another asks.
pub(super) fn capped(peil: &Path) -> Result<()> {
    let site = Site::new(peil, None)?;
    let mut server = site.start_after(&format!("ulimit -d {CAP_KIB}"), "serve")?;
    let (noisy, quiet) =
        (server.client(&site.token("noisy")?), server.client(&site.token("quiet")?));
    for client in [&noisy, &quiet] {
        client.import("poll", DEFINITION, &file_of(100))?.ok()?;
    }
    let options: Vec<_> = (0..100_000).map(|option| option.to_string()).collect();
    let draft = json!({ "questions": [{ "code": "a", "kind": "single", "options": options }] });
    let filter = |conditions| json!({ "filter": conditions }).to_string();
    let requests = [
        ("a body", NPS, " ".repeat((1 << 20) + 1), "1 MiB"),
        ("an MCP body", "/mcp", " ".repeat((1 << 20) + 1), "1 MiB"),
        ("nesting", NPS, r#"{"a":"#.repeat(100_000), "127 levels"),
        ("conditions", NPS, filter(json!(vec![0; 500_000])), "20"),
        ("labels", NPS, filter(json!([{ "question": "nps", "any_of": options }])), "5000"),
        ("options", "/api/v1/surveys", json!({ "definition": draft }).to_string(), "5000"),
    ];
    let mut slowest_other = Duration::ZERO;
    for (name, path, body, limit) in &requests {
        let refusal = || {
            let Reply { status, text } = noisy.send("POST", path, body)?;
            ensure!(text.replace(',', "").contains(limit), "{name} was answered {status}: {text}");
            Ok(status)
        };
        let (_, alone) = timed(refusal)?;
        let replies = at_once(CALLERS + 1, |caller| match caller {
            CALLERS => timed(|| quiet.send("POST", NPS, "")?.ok().map(|_| 200)),
            _ => timed(refusal),
        })?;
        let mut statuses = BTreeMap::<u16, usize>::new();
        replies[..CALLERS]
            .iter()
            .for_each(|(status, _)| *statuses.entry(*status).or_default() += 1);
        slowest_other = slowest_other.max(replies[CALLERS].1);
        println!("{name}: refused in {alone:.0?} alone; at once, by status: {statuses:?}");
    }
    large_files([&noisy, &quiet])?;
    ensure!(server.is_running()?, "the server has died");
    println!("slowest answer to the other account: {slowest_other:.0?}");
    println!("peak resident memory: {} MiB", peak_mib(&server)?);
    Ok(())
}

/// Two accounts upload at once, and export what was stored. Each file is under the default limit.
fn large_files(clients: [&Client; 2]) -> Result<()> {
    let header = (0..50).map(|column| format!("q{column}")).collect::<Vec<_>>().join(",");
    let ratings = "1,2,3,4,5,".repeat(9) + "5,4,3,2,1\n";
    let comment = |row| format!("9,The queue was {:x} long on day {row}\n", fastrand::u128(..));
    let comments = |rows| "nps,mark\n".to_owned() + &(0..rows).map(comment).collect::<String>();
    let files = [
        ("250 MiB of ratings", format!("{header}\n{}", ratings.repeat(2_600_000)), false),
        (
            "short rows",
            format!("{header}\n{}{}", ratings.repeat(30), "1\n".repeat(15_000_000)),
            false,
        ),
        ("40 MiB of comments", comments(600_000), false),
        ("20 MiB of comments", comments(300_000), true),
        ("20 MiB of ratings", format!("{header}\n{}", ratings.repeat(200_000)), true),
    ];
    for (name, file, fits) in &files {
        let replies = at_once(2, |account| {
            let (reply, took) = timed(|| clients[account].upload("large", &[("file", file)]))?;
            let is_named = reply.status == 413 && reply.text.contains(" MiB");
            ensure!(if *fits { reply.status == 200 } else { is_named }, "{name}: {}", reply.text);
            if *fits {
                let export = clients[account].send("GET", "/api/v1/surveys/large/export", "")?;
                ensure!(export.text.lines().count() == file.lines().count(), "{name}: no export");
            }
            Ok(took)
        })?;
        let outcome = if *fits { "stored and exported" } else { "refused with its limit" };
        println!("{name}, twice at once: {outcome}; the uploads took {replies:.1?}");
    }
    Ok(())
}

pub(super) fn many_accounts(peil: &Path) -> Result<()> {
    let (site, port) = (Site::new(peil, None)?, free_port()?);
    let size = |account: usize, survey: usize| 100 + account + survey;
    let importer = site.start("serve")?;
    let tokens = at_once(2, |half| {
        let fill = |account: usize| {
            let token = site.token(&format!("account-{account}"))?;
            let client = importer.client(&token);
            for survey in 0..SURVEYS {
                let file = file_of(size(account, survey));
                client.import(&format!("s{survey}"), DEFINITION, &file)?.ok()?;
            }
            Ok((account, token))
        };
        (half..ACCOUNTS).step_by(2).map(fill).collect::<Result<Vec<_>>>()
    })?;
    drop(importer);

    let serve = format!("serve --memory-budget {BUDGET_MIB} --metrics-listen 127.0.0.1:{port}");
    let server = site.start(&serve)?;
    let (client, idle) = (server.client(""), peak_mib(&server)?);
    let metrics = Client::new(format!("http://127.0.0.1:{port}"), "");
    let mut most_loaded = 0;
    for (account, token) in tokens.concat() {
        for survey in 0..SURVEYS {
            let path = format!("/s{survey}/analyses/get_nps");
            let answer = client.holding(&token).post(&path, &json!({}))?.ok()?;
            ensure!(answer["base"]["n"] == size(account, survey), "another survey's: {answer}");
        }
        let text = metrics.send("GET", "/metrics", "")?.text;
        let loaded = text.lines().find_map(|line| line.strip_prefix("peil_loaded_bytes "));
        most_loaded = most_loaded.max(loaded.context("no metric of loaded bytes")?.parse()?);
    }
    let (peak, file) = (peak_mib(&server)?, fs::metadata(site.path("peil.db"))?.len() >> 20);
    println!("surveys answered rightly: {}, of {ACCOUNTS} accounts", ACCOUNTS * SURVEYS);
    println!("most loaded: {most_loaded} bytes, of a budget of {BUDGET_MIB} MiB");
    println!("resident memory: {idle} MiB idle, {peak} MiB at its peak; database: {file} MiB");
    ensure!(most_loaded <= BUDGET_MIB << 20, "the budget was passed");
    // The database's caches and the allocator take some besides.
    ensure!(peak - idle <= 4 * BUDGET_MIB, "the server counts far less memory than it takes");
    Ok(())
}

fn at_once<T: Send>(threads: usize, work: impl Fn(usize) -> Result<T> + Sync) -> Result<Vec<T>> {
    let work = &work;
    thread::scope(|scope| {
        let threads: Vec<_> = (0..threads).map(|index| scope.spawn(move || work(index))).collect();
        threads.into_iter().map(|thread| thread.join().map_err(|_| anyhow!("a panic"))?).collect()
    })
}

fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, Duration)> {
    let began = Instant::now();
    Ok((work()?, began.elapsed()))
}

fn peak_mib(server: &Server) -> Result<usize> {
    let status = fs::read_to_string(format!("/proc/{}/status", server.id()))?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    Ok(peak.context("the server's status has no peak")?.trim().parse::<usize>()? >> 10)
}
