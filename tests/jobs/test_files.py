import pytest

from derivations.jobs.files import write_files


def test_a_file_keeps_its_mode_and_a_link_its_target(tmp_path):
    real, link, new = tmp_path / "real", tmp_path / "link", tmp_path / "folder/new"
    real.write_text("old")
    real.chmod(0o750)
    link.symlink_to(real)
    write_files({link: b"mended", new: b"made"})
    assert (real.read_text(), new.read_text()) == ("mended", "made")
    assert link.is_symlink()
    assert real.stat().st_mode & 0o777 == 0o750


def test_a_failure_changes_nothing(tmp_path):
    first = tmp_path / "first"
    first.write_text("old")
    with pytest.raises(FileExistsError):
        write_files({first: b"new", first / "impossible": b"new"})
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("first", "old")]
