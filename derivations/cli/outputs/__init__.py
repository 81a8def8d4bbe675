"""The forms in which `derive check` gives its reports."""
