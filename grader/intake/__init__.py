"""From a download or a folder to submissions. Runs on the trusted side, and runs no upload."""
