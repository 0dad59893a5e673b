"""The gate and the walls read one list of credential stores."""

KEY = "made-up-key-5521"


def test_every_credential_store_is_hidden_in_an_open_folder(scene):
    stores = [
        "~/.config/rclone/rclone.conf",
        "~/.config/hcloud/cli.toml",  # known only from its tool's table
        "~/.local/share/opencode/mcp-auth.json",  # known only by a wildcard
        "~/.fly/config.yml",
    ]
    for path in stores:
        scene.write(path, KEY + "\n")
    scene.write("~/.config/editor/theme", "dark\n")
    scene.write("~/.fly/bin/flyctl", "#!/bin/sh\necho flying\n").chmod(0o755)
    scene.configure("filesystem: {read: [~/.config, ~/.local/share]}")
    path = {"PATH": f"{scene.home}/.fly/bin:/usr/bin:/bin"}
    look = f"cat {' '.join(stores)} ~/.config/editor/theme; flyctl"
    assert scene.bash(look, env=path).stdout.split() == [KEY] * len(stores) + ["dark", "flying"]
    assert scene.confined(look, env=path).stdout.split() == ["dark", "flying"]
    scene.configure("filesystem: {read: [~/.config/rclone]}")
    assert scene.confined(f"cat {stores[0]}").stdout.split() == [KEY]


def test_the_gate_knows_the_same_stores_and_approval_opens_one(scene):
    scene.write("~/.config/hcloud/cli.toml", KEY)
    scene.configure("filesystem: {read: [~/.config]}")
    command = "cat ~/.config/hcloud/cli.toml"
    assert scene.verdict(command)["category"] == "secrets"
    scene.configure(
        "filesystem: {read: [~/.config]}\npermissions: {allow: ['Read(~/.config/hcloud/cli.toml)']}"
    )
    assert scene.run(command).stdout == KEY


def test_what_the_persons_own_table_signs_in_with_is_a_store(scene):
    scene.write("~/.config/acme/token", KEY + "\n")
    scene.write("~/.config/acme/theme", "dark\n")
    table = scene.write("~/acme.yaml", "name: acme\ncredentials: ~/.config/acme/token\n")
    look = "cat ~/.config/acme/token ~/.config/acme/theme"
    scene.configure("filesystem: {read: [~/.config]}")
    assert scene.confined(look).stdout.split() == [KEY, "dark"]
    scene.configure(f"filesystem: {{read: [~/.config]}}\ntools: [{table}]")
    assert scene.confined(look).stdout.split() == ["dark"]
    assert scene.verdict(look)["category"] == "secrets"
