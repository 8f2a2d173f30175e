# Installs cldoctor @VERSION@ for one user of Windows. It needs no administrator, and adds one file:
# cldoctor.exe in %LOCALAPPDATA%\Programs\cldoctor, or in the folder that CLDOCTOR_INSTALL_DIR names.
# Keep this file to ASCII and to what Windows PowerShell 5.1 knows.

# Under iex, the block keeps its variables out of the user's session. Half a download does not parse.
& {
    # The user's profile may have set these otherwise.
    Set-StrictMode -Off
    $ErrorActionPreference = 'Stop'
    # Drawing progress makes downloads many times slower in 5.1.
    $ProgressPreference = 'SilentlyContinue'

    # packaging/installers fills these in for each release.
    $address = '@ADDRESS@'
    $version = '@VERSION@'
    $checksum = '@CHECKSUM@'

    # Under iex, exit would close the user's window.
    function Fail($why) { throw "$why Nothing was installed." }

    function Quoted($text) {
        "'" + [Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($text) + "'"
    }

    if ($address.StartsWith('@')) { Fail 'This is the template. Use the install.ps1 of a release.' }
    if ($env:OS -ne 'Windows_NT') { Fail "This script is for Windows. Use $address/install.sh here." }
    # A 32-bit PowerShell has the machine's own CPU in the first of these.
    $cpu = $env:PROCESSOR_ARCHITEW6432
    if (-not $cpu) { $cpu = $env:PROCESSOR_ARCHITECTURE }
    if ($cpu -ne 'AMD64') { Fail "cldoctor $version has no file for Windows on this CPU ($cpu)." }

    $url = "$address/cldoctor-$version-x86_64-pc-windows-gnu.zip"
    Write-Host "Downloading $url"
    try {
        $archive = (Invoke-WebRequest -UseBasicParsing -Uri $url).RawContentStream
    } catch {
        Fail "The download failed. Check the connection, and try again. ($($_.Exception.Message))"
    }
    # 5.1 cannot find Get-FileHash when it inherits the module path of PowerShell 7.
    $digest = [Security.Cryptography.SHA256]::Create().ComputeHash($archive.ToArray())
    $received = [BitConverter]::ToString($digest).Replace('-', '').ToLowerInvariant()
    if ($received -ne $checksum) {
        Fail "The download has the wrong checksum: it was damaged or changed on the way. Expected $checksum, received $received."
    }

    $folder = $env:CLDOCTOR_INSTALL_DIR
    if (-not $folder) { $folder = [IO.Path]::Combine($env:LOCALAPPDATA, 'Programs', 'cldoctor') }
    # .NET would read a relative path against another folder than PowerShell's own.
    $folder = $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($folder)
    $program = [IO.Path]::Combine($folder, 'cldoctor.exe')
    # Only within one volume does a rename replace a file in one step.
    $unpacked = "$program.$PID.new"
    Add-Type -AssemblyName System.IO.Compression, System.IO.Compression.FileSystem
    $entry = [IO.Compression.ZipArchive]::new($archive).GetEntry('cldoctor.exe')
    try {
        $null = [IO.Directory]::CreateDirectory($folder)
        [IO.Compression.ZipFileExtensions]::ExtractToFile($entry, $unpacked, $true)
        if ([IO.File]::Exists($program)) {
            [IO.File]::Replace($unpacked, $program, [NullString]::Value)
        } else {
            [IO.File]::Move($unpacked, $program)
        }
    } catch {
        $reason = $_.Exception.GetBaseException().Message
        Fail "Cannot write to $folder. Close cldoctor if it is running, or set `$env:CLDOCTOR_INSTALL_DIR to another folder. ($reason)"
    } finally {
        if ([IO.File]::Exists($unpacked)) { [IO.File]::Delete($unpacked) }
    }
    Write-Host "Installed cldoctor $version as $program"

    $next = 'cldoctor'
    $found = (Get-Command cldoctor.exe -ErrorAction Ignore).Source
    if ($found -ne $program) {
        $next = "& $(Quoted $program)"
        if ($found) {
            Write-Host "`nThe name `"cldoctor`" still starts $found. To change that in this window:"
        } else {
            Write-Host "`nThat folder is not on your PATH. To make the name `"cldoctor`" work in this window:"
        }
        Write-Host "  `$env:PATH = $(Quoted ($folder + [IO.Path]::PathSeparator)) + `$env:PATH"
    }
    Write-Host "`nNext, run:`n  $next"
}
