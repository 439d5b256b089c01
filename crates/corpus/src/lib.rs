//! Generates sliding-tile instances and reads people's puzzle files for npuz.
