"""The prompt's `help` command."""

from rich.text import Text

from fracas.cli.commands.rules import describe_verb, render_verb
from fracas.cli.output import create_table, print_lines
from fracas.cli.repl.line_parser import META_COMMANDS, LineParser
from fracas.engine.session.gm import GM_VERBS
from fracas.errors import InputError, format_suggestion


def show_help(parser: LineParser, topic: str) -> None:
    topic = topic.casefold()
    if verb := parser.verbs.get(topic):
        data = describe_verb(verb, is_player=parser.side is not None)
        print_lines(*render_verb(data["usage"], f"{verb.help} ({verb.rule})", data["params"]))
    elif topic.split()[:1] == ["gm"]:
        for gm_verb in GM_VERBS.values():
            print_lines(*render_verb(f"gm {gm_verb.usage}", gm_verb.help, {}))
    elif topic in META_COMMANDS:
        print_lines(*render_verb(f"{topic} {META_COMMANDS[topic][0]}", META_COMMANDS[topic][1], {}))
    elif topic:
        hint = format_suggestion(topic, [*parser.verbs, *META_COMMANDS, "gm"])
        raise InputError(f"there is no help on {topic[:80]!r}{hint}")
    else:
        _show_overview(parser)


def _show_overview(parser: LineParser) -> None:
    print_lines(
        "An action is [ACTOR] VERB [TARGET…] [key=value…]. A target is an id or a square.",
        "End it with dice=17,4 to use your own dice. Tab completes.",
    )
    for actor in () if parser.question else parser.actors:
        verb_rows = [(f"  {verb.name}", verb.help) for verb in parser.list_legal_verbs(actor)]
        print_lines("", Text(f"{actor} can now", "bold"), create_table("", "", rows=verb_rows))
    rows = create_table("", "")
    for name in parser.meta_commands:
        slash = "/" if name in parser.verbs else ""
        rows.add_row(f"  {slash}{name} {META_COMMANDS[name][0]}", META_COMMANDS[name][1])
    print_lines("", Text("At any time", "bold"), rows)
