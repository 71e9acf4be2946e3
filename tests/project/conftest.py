# Its plugin's tests are run by test_install.py, once the plugin is installed.
collect_ignore = ["made_by_0.1.0"]
