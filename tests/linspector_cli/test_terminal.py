from linspector_cli.terminal import MAX_FOLDED_ROWS, print_table


def test_a_long_table_is_laid_out_as_rich_lays_out_a_short_one(capsys):
    rows = [("学生", "Noun", "0.5"), ("run\x1b", "Verb", "0.125")]
    print_table(("text", "label", "p"), rows, text_columns=2)
    short = [line.rstrip() for line in capsys.readouterr().out.splitlines()]
    print_table(("text", "label", "p"), rows * MAX_FOLDED_ROWS, text_columns=2)
    assert capsys.readouterr().out.splitlines() == short[:2] + short[2:] * MAX_FOLDED_ROWS
