"""The ways in which editors and tools save a file."""

import os
import shutil
import time


def in_place(path, text):
    path.write_text(text)


def renamed_over(path, text):
    temporary = path.with_name("___jb_tmp___")
    temporary.write_text(text)
    temporary.replace(path)


def moved_from_elsewhere(path, text):
    temporary = path.parents[2] / "elsewhere"
    temporary.write_text(text)
    temporary.replace(path)


def as_vim_does(path, text):
    backup = path.rename(f"{path}~")
    path.write_text(text)
    backup.unlink()


def old_one_moved_out(path, text):
    path.rename(path.parents[2] / "backup")
    path.write_text(text)


def deleted_and_recreated(path, text):
    path.unlink()
    time.sleep(0.3)
    path.write_text(text)


def with_the_same_time_stamp(path, text):
    before = path.stat()
    path.write_text(text)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def with_an_older_time_stamp(path, text):
    path.write_text(text)
    os.utime(path, (1e9, 1e9))


def folder_recreated(path, text):
    shutil.rmtree(path.parent)
    path.parent.mkdir()
    path.write_text(text)


def folder_swapped(path, text):
    new = path.parent.with_name("new")
    new.mkdir()
    (new / path.name).write_text(text)
    path.parent.rename(path.parent.with_name(os.urandom(4).hex()))
    new.rename(path.parent)


WAYS = [
    in_place,
    renamed_over,
    moved_from_elsewhere,
    as_vim_does,
    old_one_moved_out,
    deleted_and_recreated,
    with_the_same_time_stamp,
    with_an_older_time_stamp,
    folder_recreated,
    folder_swapped,
]
