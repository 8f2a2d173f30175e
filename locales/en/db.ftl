## Reading an overlay

db_overlay_without_files = { $folder } holds no .toml file
db_overlay_too_deep = { $folder } is more than { $count } folders deep
db_overlay_unreadable = cannot read { $path }
db_overlay_file_empty = { $path } is empty
db_overlay_too_large = { $path } takes the overlay past its limit of { $limit }
db_overlay_invalid = the overlay { $folder } is not valid
db_overlay_syntax_error = { $file }, line { $line }: { $error }

## Checking the entries. Names of tables and fields are not translated.

db_id_not_plain = { $table } { $id }: an id holds only letters, digits, '-' and '.'
db_id_twice = { $table } { $id } is defined twice
db_family_matches_nothing = it matches no GPU: give it ids, pci_vendor or compatible
db_model_outside_family = the id of { $model } is not among its ids
db_variable_not_allowed = { $name } is not a runtime's variable
db_variable_value_not_plain = the value of { $name } is not a list of plain words
db_no_such_family = there is no family { $id }
db_no_such_runtime = there is no runtime { $id }
db_no_such_distribution = there is no distribution { $id }
db_no_such_release = there is no release { $os }
db_no_such_repository = there is no repository { $id }
db_no_such_code = { $code } is not a finding code
db_text_empty = its text is empty
db_icd_file_invalid = icd_file must be a file name that ends in .icd
db_pattern_invalid = { $pattern } is not a glob pattern
db_releases_unsorted = its releases must be listed oldest first
db_keyring_invalid = { $path } is not a .gpg file in /etc/apt/keyrings or /usr/share/keyrings
db_source_file_invalid = { $name } is not the name of a .sources file
db_stream_invalid = { $stream } is not a module and its stream, such as nvidia-driver:open-dkms
db_repository_without_key = it pins no key
db_suite_invalid = { $word } is not a suite or component
db_components_mismatch_suite = it must have components with a named suite, and none without
db_name_not_one_line = its name must be one line
db_flags_not_one_line = its flags must be one line
db_program_not_plain = its program must be a name, without a folder or arguments
db_workaround_without_variables = it sets no variable
db_source_missing = it names no source
db_recipe_without_os = it names no OS
db_distribution_is_alias = { $alias } is an alias; write { $id }
db_recipe_on_os = on { $os }
db_architecture_unknown = { $arch } is not one of: { $known }
db_download_not_deb = { $url } does not end in a .deb file's name
db_recipe_installs_nothing = it installs nothing
db_component_not_plain = a component is not a plain word
db_register_not_library = register is not a library
db_apt_only_fields = only apt takes downloads and components
db_pacman_takes_no_repositories = cldoctor adds no repositories to pacman
db_repository_needs_suite = { $manager } needs the repository { $id } to have a suite
db_repository_needs_no_suite = { $manager } needs the repository { $id } to have no suite
# $software is a runtime's id, or "Linux".
db_version_range_empty = no version of { $software } is at least { $min } and below { $below }
db_package_name_invalid = { $name } is not a package name
db_url_invalid = { $url } is not an http(s) address
db_hex_invalid = { $digits } is not { $count } hex digits

## The value of --os

db_os_unknown = unknown OS { $typed }; write it like ubuntu:24.04, with one of: { $known }
db_os_other = this distribution
db_os_release_unknown = { $distribution } has no release { $release }
db_os_derivative_release_unknown = cldoctor knows no release { $release } of it; the newest that it knows is { $newest }

## The versions of a runtime that serve a GPU. $module is "open" or "proprietary".

db_needs_range = a version from { $min } and before { $below }
db_needs_min = version { $min } or later
db_needs_below = a version before { $below }
db_needs_any = any version
db_needs_range_and_module = a version from { $min } and before { $below } with the { $module } module
db_needs_min_and_module = version { $min } or later with the { $module } module
db_needs_below_and_module = a version before { $below } with the { $module } module
db_needs_any_and_module = any version with the { $module } module

## An application's profile

db_application_without_program = it names no program, Python module or Flatpak to find it by
db_application_line_without_usage = line and usage must come together
db_application_line_not_one_line = line must be one line
db_application_veto_without_value = the veto { $veto } must be written NAME=value
db_application_switch_invalid = the switch { $key } needs a plain word for "on", and counts its words from 1
