@rem As hook.sh, but the hook is in Python.
@if not exist "%HD_SAMPLE_DIR%\hooks\%1" exit /b 0
@python -IS "%HD_SAMPLE_DIR%\hooks\%1"
