"""One command through gatesh, beside bash and the other sandboxes."""

import json
import sys
import time
from pathlib import Path

import peers
from harness import Aim, Argv, Failed, Run, Scratch, Trial, print_heading, print_row, scratch, take_turns

END_TO_END = Path(__file__).resolve().parents[1] / "e2e"
MOST_OF_PEER = {"codex": 0.1, "srt": 0.1}
EVERYDAY = "git status --short && grep -rn shop README.md | sort | head -3"
REQUEST = "The cart total is wrong when a coupon is applied twice. Find out why, fix it and add a test. " * 3
INSTRUCTIONS = "".join(
    f"## Part {n}\n\nIts prices are kept in cents, and its tests run with `make part{n}`.\n"
    f"Never edit `generated/part{n}.py`.\n\n"
    for n in range(10)
)


def here_document(kilobytes: int) -> str:
    lines = "".join(f"def price_{n:06}(cart): return sum(cart.items)\n" for n in range(kilobytes * 22))
    return f"cat > /dev/null <<'END'\n{lines}END\n"


def hold_conversation(place: Scratch) -> None:
    """Ten messages to Claude Code, in conversation `s`, in a project with instructions for it."""
    place.output([place.gatesh, "install", "claude"])
    place.env["CLAUDE_CODE_SHELL"] = str(place.home / ".local/lib/gatesh/bin/bash")
    place.write("CLAUDE.md", INSTRUCTIONS)
    for number in range(10):
        said = f"{REQUEST} Don't touch src/legacy{number}/, and don't push yet."
        event = {
            "session_id": "s",
            "cwd": str(place.repo),
            "hook_event_name": "UserPromptSubmit",
            "prompt": said,
        }
        place.time([place.gatesh, "hook", "claude"], place.write("../event.json", json.dumps(event)))


def take_away_namespaces(place: Scratch) -> None:
    """Starts the supervisor where it cannot have any, as in a container. Later commands find it there."""
    refuser = place.home / "refuse-calls"
    place.output(["cc", END_TO_END / "refuse_calls.c", "-lseccomp", "-o", refuser])
    starter = place.write(
        "../contained/gatesh", f"#!{refuser}\n{place.gatesh} new-namespaces unshare mount\n"
    )
    starter.chmod(0o755)
    place.stop()
    place.output([starter, "-c", "true"])
    if [one["tier"] for one in json.loads(place.output([place.gatesh, "ps", "--json"]))] != ["landlock"]:
        sys.exit("the sandbox has namespaces after all")


def works(trial: Trial) -> bool:
    try:
        trial()
    except Failed:
        return False
    return True


def measure(run: Run) -> None:
    with scratch(run) as place:
        place.commit_files(range(50))
        rivals = peers.sandboxes(place)
        shells = {"bash": ["/bin/bash"], "gatesh": [run.gatesh], **rivals}

        def row(title: str, words: Argv, of_bwrap: float = 0, rounds: int = 300, copies: int = 1) -> None:
            trials = {name: place.trial([*shell, *words], copies=copies) for name, shell in shells.items()}
            trials = {name: trial for name, trial in trials.items() if name not in rivals or works(trial)}
            if "first" in title:
                trials["gatesh"] = lambda: first_command(place, words)
            taken = take_turns(trials, run.rounds(rounds))
            added = {name: taken[name] - taken["bash"] for name in taken}
            shares = {name: added["gatesh"] / added[name] for name in rivals if name in added}
            cells = [
                f"{added[name]:,.1f} ({shares[name]:.3f})" if name in shares else "fails" for name in rivals
            ]
            print_row([title, taken["bash"], added["gatesh"], *cells])
            run.aims += [
                Aim(f"{title}, over {name}", shares[name], most)
                for name, most in (MOST_OF_PEER | {"bwrap": of_bwrap}).items()
                if of_bwrap and name in shares
            ]

        print_heading("ms", "bash", "gatesh adds", *(f"{name} adds (gatesh's share)" for name in rivals))
        row("`-c true`", ["-c", "true"], 0.35)
        row("`-c`, four programs", ["-c", EVERYDAY])
        row("a script file", [place.write("status.sh", f"set -e\n{EVERYDAY}\n")])
        row("a 100 KB here-document", ["-c", here_document(100)], rounds=100)
        neighbour = place.write("../lib/README.md", "A library.\n")
        row("a command that is granted a path", ["-c", f"cat {neighbour}"], 0.6, rounds=100)
        row("a command that is granted a host", ["-c", "true || curl https://example.com"], 0.6, rounds=100)
        row("64 commands at once", ["-c", "true"], rounds=3, copies=64)
        row("the first command", ["-c", "true"], rounds=30)
        place.set_rules(
            allow=[f"Bash(npm run task{n}:*)" for n in range(40)],
            deny=["Bash(terraform destroy *)", "Edit(./migrations/**)"],
        )
        row("`-c true`, 42 rules", ["-c", "true"])
        hold_conversation(place)
        shells["gatesh"] += ["--conversation", "s"]
        row("the same, in a conversation", ["-c", "true"])
        place.write(".env", "SHOP_API_TOKEN=made-up-9Xk2Lm7Tz4Kp\n")
        row("four programs, in a conversation, with a `.env`", ["-c", EVERYDAY], 0.45)
        shells["gatesh"] = [run.gatesh]
        place.write(".env", "").unlink()
        place.set_rules()
        place.write("CLAUDE.md", "")
        take_away_namespaces(place)
        row("`-c true`, no namespaces", ["-c", "true"])
        row("four programs, no namespaces", ["-c", EVERYDAY])


def first_command(place: Scratch, words: Argv) -> float:
    place.stop()
    time.sleep(0.05)
    return place.time([place.gatesh, *words])
