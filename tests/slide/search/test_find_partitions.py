"""tools/find_partitions.py, on a shape small enough for a test."""

import find_partitions


def test_the_search_finds_a_pair_about_as_good_as_the_one_in_use(monkeypatch, capsys):
    monkeypatch.setattr(find_partitions, "BOARDS", (5, 10, 40))
    monkeypatch.setattr("sys.argv", ["find_partitions.py", "2x6", "6", "5", "--candidates", "8"])
    find_partitions.main()
    _, in_use, _, best, *_ = capsys.readouterr().out.splitlines()
    assert in_use.endswith("AAAAAA/BBBBB. AAABBB/AAABB.")
    assert int(best.split()[0]) <= 1.1 * int(in_use.split()[0])
