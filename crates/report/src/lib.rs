//! Summaries, figures and tables from the stored results of npuz.
