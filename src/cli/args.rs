//! Commands and flags. Scripts depend on them: add, and never rename or drop.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};
use itertools::Itertools;

use crate::diagnose::kernels::Sizes;
use crate::diagnose::verdict::{Require, Requirements, parse_size};
use crate::facts::{DeviceIndex, VendorOrCpu, Version};
use crate::fix::consent::Consent;
use crate::messages::Language;

/// The whole command line.
#[derive(Parser)]
#[command(name = "cldoctor", version, about = message!(help_about), long_about = message!(help_long_about), after_help = message!(help_exit_statuses), max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub global: GlobalArgs,
}

/// The flags that every command takes.
#[derive(Args)]
#[command(next_help_heading = message!(help_common_options))]
pub struct GlobalArgs {
    #[arg(short, long, global = true, help = message!(help_global_verbose))]
    pub verbose: bool,
    #[arg(long, global = true, value_name = "SECONDS", default_value = "30", value_parser = timeout, help = message!(help_global_timeout))]
    pub timeout: Duration,
    #[arg(long, global = true, value_name = "DIR", help = message!(help_global_db))]
    pub db: Option<PathBuf>,
    #[arg(long, global = true, value_name = "LANGUAGE", value_parser = language, help = message!(help_global_lang, tags = language_tags()))]
    pub lang: Option<Language>,
}

/// The subcommands.
#[derive(Subcommand)]
pub enum Command {
    #[command(about = message!(help_command_check))]
    Check(CheckArgs),
    #[command(about = message!(help_command_fix))]
    Fix(FixArgs),
    #[command(about = message!(help_command_undo))]
    Undo(UndoArgs),
    #[command(about = message!(help_command_recommend))]
    Recommend(RecommendArgs),
    #[command(about = message!(help_command_devices))]
    Devices(DevicesArgs),
    #[command(about = message!(help_command_build))]
    Build(BuildArgs),
    #[command(about = message!(help_command_example))]
    Example(ExampleArgs),
    #[command(about = message!(help_command_health))]
    Health(HealthArgs),
    #[command(about = message!(help_command_compare))]
    Compare(CompareArgs),
    #[command(about = message!(help_command_explain))]
    Explain(ExplainArgs),
    #[command(about = message!(help_command_capture))]
    Capture(CaptureArgs),
    #[command(about = message!(help_command_generate))]
    Generate { what: Generated },
    #[command(hide = true, about = message!(help_command_verify_db))]
    VerifyDb,
}

/// Whose view of the machine to take.
#[derive(Args, Clone, Default)]
pub struct ViewArgs {
    #[arg(long, value_name = "PROGRAM", help = message!(help_view_app))]
    pub app: Option<String>,
    #[arg(long, value_name = "NAME", help = message!(help_view_user))]
    pub user: Option<String>,
    #[arg(long, value_name = "UNIT", conflicts_with_all = ["user", "container"], help = message!(help_view_service))]
    pub service: Option<String>,
    #[arg(long, value_name = "NAME", conflicts_with = "user", help = message!(help_view_container))]
    pub container: Option<String>,
}

/// What is judged, and against what.
#[derive(Args, Clone, Default)]
pub struct ScopeArgs {
    #[arg(long, value_name = "WHAT", help = message!(help_scope_require))]
    pub require: Option<Require>,
    #[arg(long, value_name = "ADDRESS|ID|NAME", help = message!(help_scope_gpu))]
    pub gpu: Option<String>,
    #[arg(long, value_delimiter = ',', ignore_case = true, help = message!(help_scope_vendor))]
    pub vendor: Vec<VendorOrCpu>,
    #[arg(long, requires = "vendor", conflicts_with_all = ["gpu", "require", "service", "container"], help = message!(help_scope_image))]
    pub image: bool,
    #[arg(long, value_name = "FILE", conflicts_with_all = ["app", "user", "service", "container", "image"], help = message!(help_scope_from))]
    pub from: Option<PathBuf>,
    #[arg(long, conflicts_with_all = ["from", "app", "service", "container"], help = message!(help_scope_dev))]
    pub dev: bool,
    #[command(flatten)]
    pub view: ViewArgs,
}

/// The flags of `check`.
#[derive(Args, Default)]
pub struct CheckArgs {
    #[command(flatten)]
    pub scope: ScopeArgs,
    #[arg(long, value_name = "N", conflicts_with = "image", help = message!(help_check_min_devices))]
    pub min_devices: Option<NonZeroUsize>,
    #[arg(long, value_name = "VERSION", conflicts_with = "image", help = message!(help_check_min_opencl))]
    pub min_opencl: Option<Version>,
    #[arg(long, value_name = "SIZE", value_parser = parse_size, conflicts_with = "image", help = message!(help_check_min_memory))]
    pub min_memory: Option<u64>,
    #[arg(long,
        value_name = "NAME",
        value_delimiter = ',',
        conflicts_with = "image", help = message!(help_check_extension))]
    pub extension: Vec<String>,
    #[arg(long, value_name = "WHAT", help = message!(help_check_deny))]
    pub deny: Option<Deny>,
    #[arg(long, value_name = "SECONDS", value_parser = seconds, conflicts_with = "from", help = message!(help_check_wait))]
    pub wait: Option<Duration>,
    #[arg(long, default_value = "text", help = message!(help_check_format))]
    pub format: CheckFormat,
    #[command(flatten)]
    pub report: ReportArgs,
}

/// Where a report goes, and what it is called.
#[derive(Args, Default)]
pub struct ReportArgs {
    #[arg(short, long, value_name = "FILE", help = message!(help_check_output))]
    pub output: Option<PathBuf>,
    #[arg(short, long, help = message!(help_report_quiet))]
    pub quiet: bool,
    #[arg(long, value_name = "TEXT", help = message!(help_report_label))]
    pub label: Option<String>,
}

/// The flags of `health`.
#[derive(Args)]
pub struct HealthArgs {
    #[arg(long, value_name = "P:D", value_parser = device_index, help = message!(help_health_device))]
    pub device: Option<DeviceIndex>,
    #[arg(long, value_name = "ADDRESS|ID|NAME", conflicts_with = "device", help = message!(help_health_gpu))]
    pub gpu: Option<String>,
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help = message!(help_health_duration))]
    pub duration: Option<Duration>,
    #[arg(long, value_name = "N", value_parser = floor, help = message!(help_health_min_memory))]
    pub min_memory_gbps: Option<f64>,
    #[arg(long, value_name = "N", value_parser = floor, help = message!(help_health_min_fp32))]
    pub min_fp32_gflops: Option<f64>,
    #[arg(long, value_name = "N", value_parser = floor, help = message!(help_health_min_fp64))]
    pub min_fp64_gflops: Option<f64>,
    #[arg(long, value_name = "N", value_parser = floor, help = message!(help_health_min_transfer))]
    pub min_transfer_gbps: Option<f64>,
    #[arg(long, value_name = "WHAT", help = message!(help_check_deny))]
    pub deny: Option<Deny>,
    #[arg(long, default_value = "text", help = message!(help_health_format))]
    pub format: HealthFormat,
    #[command(flatten)]
    pub report: ReportArgs,
}

/// The flags of `compare`.
#[derive(Args)]
pub struct CompareArgs {
    #[arg(required = true, value_name = "FILE", help = message!(help_compare_files))]
    pub files: Vec<PathBuf>,
    #[arg(long, default_value = "text", help = message!(help_health_format))]
    pub format: Format,
}

/// The flags of `fix`.
#[derive(Args, Default)]
pub struct FixArgs {
    #[arg(long, help = message!(help_fix_dry_run))]
    pub dry_run: bool,
    #[arg(short, long, help = message!(help_fix_yes))]
    pub yes: bool,
    #[arg(long, value_name = "KINDS", value_delimiter = ',', help = message!(help_fix_allow))]
    pub allow: Vec<Consent>,
    #[arg(long, value_name = "ID", help = message!(help_fix_runtime))]
    pub runtime: Option<String>,
    #[command(flatten)]
    pub scope: ScopeArgs,
    #[arg(long, default_value = "text", help = message!(help_fix_format))]
    pub format: FixFormat,
}

/// The flags of `undo`.
#[derive(Args)]
pub struct UndoArgs {
    #[arg(value_name = "NUMBER", conflicts_with = "list", help = message!(help_undo_fix))]
    pub fix: Option<u32>,
    #[arg(long, conflicts_with_all = ["dry_run", "yes"], help = message!(help_undo_list))]
    pub list: bool,
    #[arg(long, help = message!(help_undo_dry_run))]
    pub dry_run: bool,
    #[arg(short, long, help = message!(help_undo_yes))]
    pub yes: bool,
}

/// The flags of `recommend`.
#[derive(Args)]
pub struct RecommendArgs {
    #[arg(long, value_name = "ID|NAME", help = message!(help_recommend_gpu))]
    pub gpu: Vec<String>,
    #[arg(long, value_name = "NAME", help = message!(help_recommend_app))]
    pub app: Option<String>,
    #[arg(long, value_name = "NAME:VERSION", help = message!(help_recommend_os))]
    pub os: Option<String>,
    #[arg(long, requires = "os", value_parser = ["x86_64", "aarch64"], help = message!(help_recommend_arch))]
    pub arch: Option<String>,
    #[arg(long, default_value = "text", help = message!(help_recommend_format))]
    pub format: Format,
}

/// The flags of `devices`.
#[derive(Args)]
pub struct DevicesArgs {
    #[command(flatten)]
    pub view: ViewArgs,
    #[arg(long, default_value = "text", help = message!(help_devices_format))]
    pub format: Format,
}

/// The flags of `build`.
#[derive(Args)]
pub struct BuildArgs {
    #[arg(help = message!(help_build_file))]
    pub file: PathBuf,
    #[arg(long,
        allow_hyphen_values = true,
        default_value = "",
        hide_default_value = true, help = message!(help_build_options))]
    pub options: String,
    #[arg(long, value_name = "P:D", value_parser = device_index, help = message!(help_build_device))]
    pub device: Option<DeviceIndex>,
    #[arg(long = "global", value_name = "SIZES", help = message!(help_build_global))]
    pub global_size: Option<Sizes>,
    #[arg(long = "local", value_name = "SIZES", help = message!(help_build_local))]
    pub local_size: Option<Sizes>,
    #[arg(long, value_name = "NAME", help = message!(help_build_kernel))]
    pub kernel: Option<String>,
    #[command(flatten)]
    pub view: ViewArgs,
    #[arg(long, default_value = "text", help = message!(help_build_format))]
    pub format: Format,
}

/// The flags of `example`.
#[derive(Args)]
pub struct ExampleArgs {
    #[arg(value_name = "DIR", help = message!(help_example_folder))]
    pub folder: PathBuf,
    #[arg(long, help = message!(help_example_python))]
    pub python: bool,
}

/// The flags of `explain`.
#[derive(Args)]
pub struct ExplainArgs {
    #[arg(allow_hyphen_values = true, value_name = "TEXT", help = message!(help_explain_topic))]
    pub topic: Option<String>,
    /// The rest of a text that was pasted without quotes.
    #[arg(allow_hyphen_values = true, hide = true)]
    pub more: Vec<String>,
    #[arg(long, default_value = "text", help = message!(help_explain_format))]
    pub format: Format,
}

/// The flags of `capture`.
#[derive(Args)]
pub struct CaptureArgs {
    #[arg(short, long, value_name = "FILE", help = message!(help_capture_output))]
    pub output: Option<PathBuf>,
    #[arg(long, conflicts_with_all = ["app", "service", "container"], help = message!(help_scope_dev))]
    pub dev: bool,
    #[command(flatten)]
    pub view: ViewArgs,
}

/// The forms of output that most commands have.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

/// The forms of a report.
#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum CheckFormat {
    #[default]
    Text,
    Json,
    Junit,
    Github,
    Prometheus,
    Markdown,
}

/// The forms of a report on health.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum HealthFormat {
    Text,
    Json,
    Prometheus,
}

/// The forms of a plan.
#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum FixFormat {
    #[default]
    Text,
    Json,
    Sh,
}

/// The value of `--deny`.
#[derive(Clone, Copy, ValueEnum)]
pub enum Deny {
    Warnings,
}

/// What `generate` can print.
#[derive(Clone, Copy, ValueEnum)]
pub enum Generated {
    Man,
    Bash,
    Zsh,
    Fish,
    Powershell,
    CheckSchema,
    PlanSchema,
    DevicesSchema,
    HealthSchema,
    #[value(hide = true)]
    CodesPage,
    #[value(hide = true)]
    SupportPage,
}

impl ScopeArgs {
    pub fn requirements(&self) -> Requirements {
        Requirements {
            require: self.require.unwrap_or_default(),
            gpu: self.gpu.clone(),
            vendors: self.vendor.clone(),
            ..Requirements::default()
        }
    }
}

fn seconds(typed: &str) -> Result<Duration, String> {
    match typed.trim_end_matches('s').parse::<f64>() {
        Ok(number) if (0.0..=86_400.0).contains(&number) => Ok(Duration::from_secs_f64(number)),
        _ => Err(message!(args_not_seconds)),
    }
}

fn timeout(typed: &str) -> Result<Duration, String> {
    let time = seconds(typed)?;
    if time.is_zero() {
        return Err(message!(args_zero_timeout));
    }
    Ok(time)
}

fn floor(typed: &str) -> Result<f64, String> {
    let number = typed
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite() && *number >= 0.0);
    number.ok_or(message!(args_not_a_floor))
}

fn device_index(typed: &str) -> Result<DeviceIndex, String> {
    if let Some((platform, device)) = typed.split_once(':')
        && let (Ok(platform), Ok(device)) = (platform.parse(), device.parse())
    {
        return Ok(DeviceIndex { platform, device });
    }
    Err(message!(args_not_a_device_index))
}

fn language(typed: &str) -> Result<Language, String> {
    Language::of_locale(typed).ok_or(message!(args_unknown_language, tags = language_tags()))
}

fn language_tags() -> String {
    Language::all().map(Language::tag).join(", ")
}
