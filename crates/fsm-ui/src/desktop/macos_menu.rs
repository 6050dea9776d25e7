//! The application menu on macOS. It is winit's, except for Quit: winit's ends the program with no
//! close request, so an app could not ask about unsaved work.

use std::sync::Arc;

use egui::{Context, ViewportCommand};
use muda::accelerator::{CMD_OR_CTRL, Key, KeyAccelerator};
use muda::{Menu, MenuEvent, MenuItem, PredefinedMenuItem, Submenu};

/// Replaces the menu for the rest of the program's life. It has no Edit menu, which would take the
/// clipboard's keys from egui.
pub fn install(ctx: &Context, name: &str) -> muda::Result<()> {
    let quit = MenuItem::new(format!("Quit {name}"), true, None);
    quit.set_key_accelerator(Some(KeyAccelerator::new(CMD_OR_CTRL, Key::Character("q".into()))))?;
    let application = Submenu::with_items(
        name,
        true,
        &[
            &PredefinedMenuItem::about(None, None),
            &PredefinedMenuItem::separator(),
            &PredefinedMenuItem::services(None),
            &PredefinedMenuItem::hide(None),
            &PredefinedMenuItem::hide_others(None),
            &PredefinedMenuItem::show_all(None),
            &PredefinedMenuItem::separator(),
            &quit,
        ],
    )?;
    let ctx = ctx.clone();
    let quit = quit.id().clone();
    MenuEvent::set_event_handler(Some(Arc::new(move |event: MenuEvent| {
        if *event.id() == quit {
            ctx.send_viewport_cmd(ViewportCommand::Close);
        }
    })));
    Box::leak(Box::new(Menu::with_items(&[&application])?)).init_for_nsapp();
    Ok(())
}
