"""A child process under limits of time, memory and output, which leaves nothing running."""
