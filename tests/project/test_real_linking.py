from support import ROOT


def test_evidence_alone_finds_nearly_all_the_pairs_that_imo_numbers_do(registries, monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    from benchmarks import linking

    now, then = linking.measure(registries).values()
    assert (len(now.true), len(then.true)) == (6385, 2440)
    assert len(now.missed) <= 46
    assert len(now.false) <= 25
    assert len(then.missed) <= 130
    assert len(then.false) <= 26
