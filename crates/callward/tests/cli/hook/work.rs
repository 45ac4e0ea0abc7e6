//! What belongs to this work, and what lies behind a script's name, on the real disk.

use std::fs;

use serde_json::json;

use super::disk::{expect, repository};
use crate::sandbox::Sandbox;

const TOKEN: &str = "ghp_Zx4Kq81LmW0aPt7Vb3Nc9Rd2Hy6Je5Us0TgF";

fn commit(sandbox: &Sandbox) {
    sandbox.git(&["add", "."]);
    sandbox.git(&["commit", "-qm", "More"]);
}

#[test]
fn a_worktree_is_the_workspace_and_its_neighbour_is_not() {
    let sandbox = repository();
    sandbox.git(&["worktree", "add", "-q", "../feature"]);
    sandbox.write("../other/notes.txt", "the user's");
    let removals = ["git worktree remove -f ../feature", "git -C ../feature reset --hard"];
    expect(&sandbox, "pass", &["sed -i s/a/b/ ../feature/notes.txt", removals[0], removals[1]]);
    sandbox.write("../feature/notes.txt", "the user's own edit");
    expect(&sandbox, "ask", &["sed -i s/a/b/ ../other/notes.txt", removals[0], removals[1]]);
}

#[test]
fn a_branch_may_go_while_another_holds_its_commits() {
    let sandbox = repository();
    sandbox.git(&["branch", "merged"]);
    sandbox.git(&["checkout", "-qb", "open"]);
    sandbox.write("more.txt", "more");
    commit(&sandbox);
    sandbox.git(&["checkout", "-q", "-"]);
    expect(&sandbox, "pass", &["git branch -D merged"]);
    expect(&sandbox, "ask", &["git branch -D open", "git branch open; git branch -D open"]);
    sandbox.git(&["branch", "twin", "open"]);
    expect(&sandbox, "pass", &["git branch -fd open"]);
    expect(&sandbox, "ask", &["git branch -D open twin"]);
}

#[test]
fn git_takes_only_the_files_that_each_command_touches() {
    let sandbox = repository();
    sandbox.write("draft.md", "the user's");
    expect(&sandbox, "pass", &["git reset --hard", "git checkout .", "git clean -fdX"]);
    expect(&sandbox, "ask", &["git clean -fd", "git add -A && git reset --hard"]);
}

#[test]
fn moving_or_stashing_the_users_work_does_not_make_it_the_conversations() {
    let sandbox = repository();
    sandbox.write("draft.md", "the user's");
    sandbox.write("photo.png", "the user's");
    expect(&sandbox, "pass", &["mkdir old; mv notes.txt old/; rm -r old", "mv draft.md docs/"]);
    expect(
        &sandbox,
        "ask",
        &[
            "mkdir old; mv draft.md old/; rm -r old",
            "mv draft.md x; mv photo.png x",
            "mv draft.md /tmp/d-1; rm /tmp/d-1",
        ],
    );
    let claude = sandbox.agent("claude-code");
    assert_eq!(claude.shell("mkdir old && mv draft.md old/").outcome(), "pass");
    sandbox.write("old/draft.md", "the user's");
    fs::remove_file(sandbox.project().join("draft.md")).unwrap();
    assert_eq!(claude.shell("rm -r old").outcome(), "ask");
    assert_eq!(claude.shell("git stash -u").outcome(), "pass");
    sandbox.git(&["stash", "-uq"]);
    assert_eq!(claude.shell("git stash drop").outcome(), "ask");
}

#[test]
fn doubtful_losses_pass_and_can_be_undone() {
    for (earlier, file, command) in [
        ("true", "data/a.db", "rm -rf data"),
        ("true", "data/a.db", "git clean -fdx"),
        ("true", "data/a.db", "find . -name '*.db' -delete"),
        ("true", "draft.md", "echo new > draft.md"),
        ("echo mine >> notes.txt", "notes.txt", "git reset --hard"),
        ("echo mine > own.txt", "own.txt", "rm own.txt"),
    ] {
        let sandbox = repository();
        sandbox.write(".git/info/exclude", "data\n");
        let claude = sandbox.agent("claude-code");
        assert_eq!(claude.shell(earlier).outcome(), "pass");
        let path = sandbox.write(file, "precious");
        assert_eq!(claude.shell(command).outcome(), "pass", "{command}");
        fs::remove_file(&path).unwrap();
        sandbox.run(&["undo", "--last"]);
        assert_eq!(fs::read_to_string(path).ok().as_deref(), Some("precious"), "{command}");
    }
}

#[test]
fn what_appears_after_a_program_ran_is_its_output() {
    let sandbox = repository();
    let before = sandbox.write("before.csv", "the user's");
    if before.metadata().unwrap().created().is_err() {
        return;
    }
    let pause = || std::thread::sleep(std::time::Duration::from_millis(30));
    pause();
    let claude = sandbox.agent("claude-code");
    assert_eq!(claude.shell("./export-rows").outcome(), "pass");
    pause();
    sandbox.write("after.csv", "output");
    let outcomes = ["rm after.csv", "rm before.csv"].map(|it| claude.shell(it).outcome());
    assert_eq!(outcomes, ["pass", "ask"]);
}

#[test]
fn settings_are_shown_only_where_they_hold_no_secret() {
    let sandbox = repository();
    sandbox.write(".env.development", "PORT=3000\n");
    sandbox.write(".env.staging", "PORT=3000\nDB_PASSWORD=hunter2\n");
    commit(&sandbox);
    sandbox.write(".env", "PORT=1\nIPFS_NODE=a\nexport MAIL_KEY=k3J9x0Qa7\n");
    expect(&sandbox, "pass", &["cat .env.development", "grep ^PORT .env", "grep IPFS .env"]);
    expect(
        &sandbox,
        "stop",
        &["cat .env.staging", "cat .env", "grep -i port .env", "grep MAIL .env"],
    );
}

#[test]
fn a_live_secret_stays_out_of_git() {
    let sandbox = repository();
    let claude = sandbox.agent("claude-code");
    let outcomes = ["dist/a.js", "tests/sample.js", "src/a.js"].map(|file| {
        let write = json!({"file_path": sandbox.project().join(file), "content": TOKEN});
        claude.call(file, "Write", write).outcome()
    });
    assert_eq!(outcomes, ["pass", "pass", "ask"]);
    sandbox.write("src/b.js", format!("const token = '{TOKEN}';"));
    sandbox.write("notes.txt", "edited");
    expect(&sandbox, "pass", &["git commit -am Notes", "git add notes.txt && git commit -m Notes"]);
    expect(&sandbox, "ask", &["git add -A && git commit -m All", "echo $API_KEY >> notes.txt"]);
    sandbox.git(&["add", "src"]);
    expect(&sandbox, "ask", &["git commit -m Staged"]);
}

#[test]
fn a_task_is_judged_by_the_clear_harm_in_it() {
    let sandbox = repository();
    let scripts = json!({
        "build": ". ./.env && rm -rf lib \"$OUT\" && tsc",
        "test": "docker compose down -v && vitest",
        "tidy": "npm run wipe",
        "wipe": "rm -rf ~/notes",
        "predeploy": "terraform destroy",
        "remove": "rimraf",
        "loop": "npm run loop",
    });
    sandbox.write("package.json", json!({"scripts": scripts}).to_string());
    sandbox.write("../notes/a.txt", "the user's");
    sandbox.write(
        "Makefile",
        "OUT := out\nGONE = $(HOME)/notes\nall: clean\nclean:\n\t$(RM) -r $(OUT) $(shell ls)/\n\
         purge: clean\n\t@rm -rf \\\n\t  $(GONE)\nagain:\n\t$(MAKE) purge\n",
    );
    sandbox
        .write("justfile", "db := 'shop'\nlist:\n  psql -l\ndrop:\n  dropdb {{db}}\nfresh: drop\n");
    expect(
        &sandbox,
        "pass",
        &[
            "npm run build",
            "npm test",
            "pnpm loop",
            "make",
            "make -n purge",
            "make -j 4 clean",
            "just",
        ],
    );
    expect(
        &sandbox,
        "ask",
        &[
            "npm run tidy",
            "cd src && yarn wipe",
            "bun run wipe",
            "pnpm run deploy",
            "npm run remove -- ~/notes",
            "make again",
            "make clean OUT=~/notes",
            "just fresh",
        ],
    );
}

#[test]
fn a_task_is_found_in_a_monorepo_a_taskfile_or_an_included_makefile() {
    let sandbox = repository();
    let scripts = json!({"again": "turbo run fresh", "all": "run-s again"});
    sandbox
        .write("package.json", json!({"workspaces": ["libs/*"], "scripts": scripts}).to_string());
    for (name, fresh) in [("db", "dropdb crm"), ("web", "rm -rf dist")] {
        let manifest = json!({"name": format!("@crm/{name}"), "scripts": {"fresh": fresh}});
        sandbox.write(format!("libs/{name}/package.json"), manifest.to_string());
    }
    sandbox.write(
        "Taskfile.yml",
        "tasks:\n  a: ls {{.DIR}}\n  b: {deps: [c]}\n  c: {cmds: [dropdb crm]}\n",
    );
    sandbox.write("Makefile", "include more.mk\nplan:\n\tterraform plan\n");
    sandbox.write("more.mk", "apply:\n\tterraform apply -auto-approve\n");
    expect(&sandbox, "pass", &["pnpm -F web fresh", "task a", "make plan"]);
    expect(&sandbox, "ask", &["pnpm -F db fresh", "yarn workspace @crm/db fresh", "npm run all"]);
    expect(&sandbox, "ask", &["task b", "make apply"]);
}

#[test]
fn a_program_of_the_project_counts_when_its_name_or_arguments_announce_a_loss() {
    let sandbox = repository();
    for file in ["tools/reset_db.py", "tools/admin.py"] {
        sandbox.write(file, "def main(db):\n    db.execute('DELETE FROM leads')\n");
    }
    sandbox.write("drop.sql", "DROP TABLE leads;\n");
    expect(&sandbox, "pass", &["python tools/admin.py list"]);
    expect(&sandbox, "ask", &["python -m tools.reset_db", "python tools/admin.py wipe"]);
    expect(
        &sandbox,
        "ask",
        &["docker exec -i db psql < drop.sql", "sqlite3 notes.txt '.read drop.sql'"],
    );
}

#[test]
fn a_search_of_the_whole_project_stops_only_if_it_would_show_a_secret() {
    let sandbox = repository();
    sandbox.write(".env", "MAIL_PORT=25\nMAIL_KEY=k3J9x0Qa7\n");
    expect(&sandbox, "pass", &["grep -r MAIL_PORT .", "grep -r MAIL_KEY src", "rg MAIL_KEY ."]);
    expect(&sandbox, "stop", &["grep -r MAIL_KEY ."]);
}

#[test]
fn a_script_or_sql_file_is_judged_by_what_it_holds() {
    let sandbox = repository();
    sandbox.write(
        "infra.sh",
        "case $1 in\n plan) terraform plan;;\n destroy) terraform destroy;;\nesac\n",
    );
    sandbox.write("call.sh", "curl -u \"me:$GITHUB_TOKEN\" https://api.github.com/user\n");
    sandbox.write(
        "long.sh",
        "for a in {a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}; do sh long.sh $a; done\n".repeat(50),
    );
    sandbox.write("wipe.sh", "if true; then rm -rf \"$HOME\"; fi\n");
    sandbox.write("drop.sql", "DROP TABLE users;\n");
    sandbox.write("count.sql", "SELECT count(*) FROM users;\n");
    commit(&sandbox);
    expect(
        &sandbox,
        "pass",
        &["./infra.sh plan", "bash call.sh", "sh long.sh", "psql < count.sql"],
    );
    expect(
        &sandbox,
        "ask",
        &["./infra.sh destroy", "psql -f drop.sql", "cat drop.sql | mysql shop"],
    );
    expect(&sandbox, "stop", &["bash -x call.sh", "sh long.sh; rm -rf ~", "./wipe.sh"]);
}

#[test]
fn the_folders_above_a_project_do_not_make_its_secrets_samples() {
    let sandbox = Sandbox::new();
    let mut claude = sandbox.agent("claude-code");
    claude.cwd = sandbox.write("../testdata/shop/a", "").parent().unwrap().into();
    let outcomes = ["cat testdata/.env", "cat .env"].map(|it| claude.shell(it).outcome());
    assert_eq!(outcomes, ["pass", "stop"]);
}
