//! What `--dev` adds: a row for each thing that building a C program needs, and the SDKs of Windows.

use crate::facts::{Development, Piece, PieceState, Sdk, shell, text};
use crate::report::{Page, Tone, padded, widest};

pub fn render(page: &mut Page, development: &Development) {
    let mut rows = vec![
        (
            message!(dev_row_compiler),
            &development.compiler,
            message!(dev_row_compiles),
        ),
        (
            message!(dev_row_headers),
            &development.headers,
            message!(dev_row_included),
        ),
        (
            message!(dev_row_link_library),
            &development.link_library,
            message!(dev_row_linked),
        ),
    ];
    if let Some(pkg_config) = &development.pkg_config {
        rows.push((
            "pkg-config".into(),
            pkg_config,
            message!(dev_row_finds_opencl),
        ));
    }
    rows.push((
        "CMake".into(),
        &development.cmake,
        message!(dev_row_finds_opencl),
    ));
    let width = widest(rows.iter().map(|(label, ..)| label)) + 1;
    page.blank();
    page.heading(&message!(dev_heading));
    for (label, piece, success) in rows {
        let (tone, text) = describe(piece, success);
        page.tagged(
            2,
            &format!("{} {}", page.mark(tone), padded(&label, width)),
            tone,
            &text,
        );
    }
    for sdk in &development.sdks {
        settings_for(page, sdk);
    }
}

fn describe(piece: &Piece, success: String) -> (Tone, String) {
    match (piece.state, &piece.path) {
        (PieceState::Works, Some(path)) => (Tone::Good, format!("{success} ({path})")),
        (PieceState::Works, None) => (Tone::Good, success),
        (PieceState::Found, Some(path)) => (Tone::Good, message!(dev_row_found, path)),
        (PieceState::Fails, _) => (Tone::Bad, message!(dev_row_fails)),
        _ if piece.log.is_empty() => (Tone::Bad, message!(dev_row_missing)),
        _ => (Tone::Bad, piece.log.join(" ")),
    }
}

/// The settings are named as an English Visual Studio has them.
fn settings_for(page: &mut Page, sdk: &Sdk) {
    let file = text::file_name(&sdk.library);
    let folder = sdk.library.trim_end_matches(file).trim_end_matches('\\');
    page.blank();
    page.heading(&sdk.name);
    page.line(2, &message!(dev_sdk_in_visual_studio));
    page.verbatim(
        4,
        &format!(
            "C/C++ > General > Additional Include Directories: {}",
            sdk.include
        ),
    );
    page.verbatim(
        4,
        &format!("Linker > General > Additional Library Directories: {folder}"),
    );
    page.verbatim(
        4,
        &format!("Linker > Input > Additional Dependencies: {file}"),
    );
    page.line(2, &message!(dev_sdk_with_cmake));
    let configure = ["cmake", "-B", "build"].map(String::from);
    page.command(
        4,
        &shell::for_windows(&[&configure[..], &sdk.cmake_options()].concat()),
    );
}
