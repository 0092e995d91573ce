//! The real binary, driven from outside: its commands, its HTTP server and its stdio server.

#![cfg(test)]

mod access;
mod collecting;
mod commands;
mod harness;
mod installation;
mod limits;
mod lists;
mod local_files;
mod mcp;
mod operating;
mod pages;
mod rest;
mod weights;
