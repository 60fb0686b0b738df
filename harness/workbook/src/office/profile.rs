//! The throw-away settings that LibreOffice runs with.

use std::{fs, io, path::Path};

/// The path, name and value of each setting.
const SETTINGS: [(&str, &str, &str); 8] = [
    // 0 is "always recalculate".
    ("Office.Calc/Formula/Load", "OOXMLRecalcMode", "0"),
    ("Office.Calc/Formula/Load", "ODFRecalcMode", "0"),
    // 1 is "never".
    ("Office.Calc/Content/Update", "Link", "1"),
    ("Office.Common/Security/Scripting", "DisableMacrosExecution", "true"),
    ("Office.Common/Security/Scripting", "MacroSecurityLevel", "3"),
    ("Office.Common/Security/Scripting", "DisableActiveContent", "true"),
    ("Office.Common/Security/Scripting", "BlockUntrustedRefererLinks", "true"),
    // Otherwise the machine's language decides how text becomes a number.
    ("Setup/L10N", "ooSetupSystemLocale", "en-US"),
];

/// LibreOffice opens an address through the provider that is listed for its scheme. These replace its own list,
/// so that it has none for `http`, `ftp`, `smb` and the like.
const PROVIDERS: [(&str, &str); 8] = [
    ("file", "File"),
    ("vnd.sun.star.pkg", "Package"),
    ("vnd.sun.star.zip", "Package"),
    ("vnd.sun.star.hier", "Hierarchy"),
    ("vnd.sun.star.expand", "Expand"),
    ("vnd.sun.star.tdoc", "TransientDocuments"),
    ("vnd.sun.star.extension", "Extension"),
    ("vnd.libreoffice.image", "Image"),
];

fn property(name: &str, value: &str) -> String {
    format!(r#"<prop oor:name="{name}" oor:op="fuse"><value>{value}</value></prop>"#)
}

fn item(path: &str, content: &str) -> String {
    format!(r#"<item oor:path="/org.openoffice.{path}">{content}</item>"#)
}

/// Makes a profile of an empty folder.
pub(super) fn write(folder: &Path) -> io::Result<()> {
    let settings = SETTINGS.map(|(path, name, value)| item(path, &property(name, value))).concat();
    let providers = PROVIDERS.map(|(scheme, kind)| {
        let service = property("ServiceName", &format!("com.sun.star.ucb.{kind}ContentProvider"));
        let (template, arguments) = (property("URLTemplate", scheme), property("Arguments", ""));
        format!(r#"<node oor:name="{scheme}" oor:op="replace">{service}{template}{arguments}</node>"#)
    });
    let providers = item(
        "ucb.Configuration/ContentProviders/Local/SecondaryKeys",
        &format!(
            r#"<node oor:name="Office" oor:op="replace"><node oor:name="ProviderData">{}</node></node>"#,
            providers.concat()
        ),
    );
    let user = folder.join("user");
    fs::create_dir(&user)?;
    fs::write(
        user.join("registrymodifications.xcu"),
        format!(
            r#"<oor:items xmlns:oor="http://openoffice.org/2001/registry">{settings}{providers}</oor:items>"#
        ),
    )
}
