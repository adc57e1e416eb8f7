std = "lua54"
files["tests/lua"] = { std = "max", read_globals = { "host" } }
files["examples/*.script"] = {
    globals = { "init", "update", "on_input", "on_message", "final" },
    read_globals = { "go", "hash", "model", "msg" },
}
