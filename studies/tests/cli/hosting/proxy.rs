//! A study behind nginx with HTTPS, set up as the manual says, on loopback.

use std::{
    net::{TcpListener, TcpStream},
    process::Command,
};

use super::*;
use crate::browser::{Running, eventually};

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// Forwards from `outer` to `inner`, with a certificate for 127.0.0.1 that only this test trusts.
fn nginx(lab: &Lab, outer: u16, inner: u16) -> Running {
    let certificate = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test -addext subjectAltName=IP:127.0.0.1 \
                       -keyout example.org.key -out example.org.pem";
    let made =
        Command::new("openssl").args(certificate.split(' ')).current_dir(lab.path("")).output().unwrap();
    assert!(made.status.success(), "{made:?}");
    let manual = include_str!("../../../../docs/hosting.md")
        .split("```nginx")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    let site = manual
        .replace("listen 443", &format!("listen 127.0.0.1:{outer}"))
        .replace(":8400", &format!(":{inner}"))
        .replace("/etc/ssl/", "");
    let scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|kind| format!("{kind}_temp_path .;"))
        .concat();
    lab.write(
        "nginx.conf",
        format!("daemon off; master_process off; pid nginx.pid; events {{}} http {{ {scratch} {site} }}"),
    );
    let program = which::which("nginx").unwrap_or("/usr/sbin/nginx".into());
    let proxy = Running(
        Command::new(program)
            .args(["-e", "stderr", "-c", "nginx.conf", "-p"])
            .arg(lab.path(""))
            .spawn()
            .unwrap(),
    );
    eventually("nginx listens", || TcpStream::connect(("127.0.0.1", outer)).is_ok());
    proxy
}

#[test]
#[ignore = "needs nginx, openssl, curl and Node.js"]
fn the_whole_way_works_behind_a_proxy_with_https_and_a_path_of_its_own() {
    let lab = lab(&[CONSENT, "[[step]]\nkind = 'training'\nstudy = '.'\nupload = true\n"]);
    lab.write("work.xlsx", right());
    let (outer, inner) = (free_port(), free_port());
    let public = format!("https://127.0.0.1:{outer}/study");
    let arguments = ["serve", ".", "--port", &inner.to_string(), "--public-url", &public];
    let served =
        Served::of(Command::new(env!("CARGO_BIN_EXE_sheetlab")).args(arguments).current_dir(lab.path("")));
    let _proxy = nginx(&lab, outer, inner);

    // Like a browser, curl checks the certificate, keeps cookies, and resolves relative addresses.
    let visit = |address: &str, more: &[&str]| {
        let options = "--silent --show-error --fail --location --noproxy * --cacert example.org.pem -b jar -c jar -o page -w %{url_effective}";
        let output = Command::new("curl")
            .args(options.split(' '))
            .args(more)
            .arg(address)
            .current_dir(lab.path(""))
            .output()
            .unwrap();
        assert!(output.status.success(), "{address}: {output:?}");
        let page = Page {
            status: 200,
            headers: Default::default(),
            text: String::from_utf8_lossy(&lab.read("page")).into(),
        };
        (String::from_utf8(output.stdout).unwrap(), page)
    };
    let (_, welcome) = visit(&served.link, &[]);
    let (home, _) = visit(&served.link, &["-d", &format!("ticket={}", welcome.field("ticket"))]);
    assert!(home.starts_with(&format!("{public}/p/")), "{home}");
    assert_eq!(visit(&served.link, &[]).0, home);
    visit(&home, &["-d", "turn=0&consent=yes"]).1.expect(200, "Download");
    visit(&format!("{home}upload"), &["-F", "turn=2", "-F", "workbook=@work.xlsx"]).1.expect(200, "is saved");
    let (_, task) = visit(&home, &["-d", "turn=2"]);
    let script = task.text.split(r#"<script type="module" src=""#).nth(1).unwrap().split('"').next().unwrap();
    assert!(visit(&format!("{home}{script}"), &["--compressed"]).1.text.contains("hand-in"));
    visit(&format!("{home}task/3/open"), &["-d", "{}"]).1.expect(200, "Gross total");
    visit(&home, &["-d", "turn=3"]).1.expect(200, "Your completion code");
    visit(&served.monitor, &[]).1.expect(200, "<b>1</b> finished");
    run(&lab, "grade .");
    // The handout was handed in with its fault.
    assert_eq!(lab.rows("out/grades.csv", &["verdict"]), ["wrong"]);
}
