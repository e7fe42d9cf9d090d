//! Plays `data/scene.rgs`, or the scene that the editor passes.

use fyrox::{
    core::log::Log,
    dpi::LogicalSize,
    engine::{executor::Executor, GraphicsContextParams},
    event_loop::EventLoop,
    window::WindowAttributes,
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    Log::set_file_name("surefoot.log");
    let window_attributes = WindowAttributes::default()
        .with_title("Surefoot")
        .with_inner_size(LogicalSize::new(1280, 720));
    let graphics = GraphicsContextParams {
        window_attributes,
        ..Default::default()
    };
    let mut executor = Executor::from_params(Some(EventLoop::new()?), graphics);
    executor.add_plugin(surefoot::SurefootPlugin);
    executor.add_plugin(executor::Playground::default());
    executor.add_plugin(surefoot::tuning::TuningPanel::default());
    #[cfg(target_arch = "wasm32")]
    executor::web::join_page(&mut executor);
    executor.run();
    Ok(())
}
