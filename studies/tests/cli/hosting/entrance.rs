//! Links, runs, the balance, and the monitor.

use super::*;
use crate::lab::PARTICIPANTS;

#[test]
fn only_the_right_secrets_open_anything() {
    let lab = lab(&[UPLOAD]);
    let served = serve(&lab);
    assert!(served.base().starts_with("http://127.0.0.1:"));
    let (visitor, secret) = (served.join(""), served.link.rsplit('/').next().unwrap());
    get(&served.monitor).expect(200, "Monitor");
    for path in
        ["", "monitor/", "monitor/guess", &format!("monitor/{secret}"), "join/guess", &format!("p/{secret}/")]
    {
        let address = format!("{}{path}", served.base());
        get(&address).expect(404, "no such page");
        Page::of(agent().post(&address).send_form([("preview", ""), ("ticket", "t")]))
            .expect(404, "no such page");
    }
    assert!(visitor.page().header("content-security-policy").starts_with("default-src 'none'"));
    assert!(lab.run("serve . --port 0").stderr.contains("another sheetlab is serving"));
}

#[test]
fn a_browser_and_a_prolific_id_have_one_run_each() {
    let lab = lab(&[CONSENT, UPLOAD, "[[step]]\nkind = 'end'\ncode = 'DONE42'"]);
    let served = serve(&lab);
    let welcome = get(&served.link);
    assert_eq!(served.monitored("people", 1), [""; 0]);
    let begin = || Page::of(agent().post(&served.link).send_form([("ticket", welcome.field("ticket"))]));
    let cookie = welcome.header("set-cookie").split(';').next().unwrap();
    let [first, second, later] =
        [begin(), begin(), Page::of(agent().get(&served.link).header("Cookie", cookie).call())];
    assert_eq!([second.header("location"), later.header("location")], [first.header("location"); 2]);

    let query = "?PROLIFIC_PID=5f00aa&STUDY_ID=s1&SESSION_ID=x1";
    let visitor = served.join(query);
    assert!(visitor.home.ends_with(&get(&format!("{}{query}", served.link)).header("location")[2..]));
    get(&format!("{}?PROLIFIC_PID=5f00aa&SESSION_ID=x2", served.link))
        .expect(409, "has begun the study already");
    get(&format!("{}?PROLIFIC_PID=%7B%7B%25PROLIFIC_PID%25%7D%7D", served.link))
        .expect(400, "no valid PROLIFIC_PID");
    assert!(!visitor.submit(&AGREE).text.contains("DONE42"));
    visitor.hand_in(&right()).expect(200, "complete?cc=DONE42");
    assert_eq!(served.monitored("people", 1).len(), 2);
    get(&format!("{}?download", served.monitor)).expect(200, "5f00aa,s1,x1");
    assert!(lab.run("run .").stdout.contains("1 did not reach the assignment"));
    assert!(!String::from_utf8(lab.read("out/outcomes.csv")).unwrap().contains("5f00aa"));
}

#[test]
fn personal_links_keep_the_table_s_ids_and_conditions() {
    let lab = lab(&[PARTICIPANTS, "condition = 'group'", CONDITIONS, UPLOAD]);
    lab.write("people.csv", "id,group,site\n7,zebra,lab\n8,zebra,lab\n9,okapi,lab\n")
        .write("in/9.xlsx", wrong());
    let served = serve(&lab);
    let links = lab.rows("out/links.csv", &["link"]);
    for link in &links[..2] {
        let visitor = Visitor::at(link);
        visitor.page().expect(200, "Begin");
        visitor.agent.post(link).send_form([("", "")]).unwrap();
        visitor.hand_in(&right());
    }
    served.join("").hand_in(&wrong());
    run(&lab, "run .");
    let rows = lab.rows("out/outcomes.csv", &["participant", "group", "site", "verdict"]);
    assert_eq!(rows[..3], ["7|zebra|lab|correct", "8|zebra|lab|correct", "9|okapi|lab|wrong"]);
    assert!(rows[3].ends_with("|okapi||wrong"), "{rows:?}");
}

#[test]
fn abandoned_places_are_given_again_and_previews_take_none() {
    let lab = lab(&[CONDITIONS, UPLOAD]);
    let served = serve(&lab);
    let preview = Page::of(agent().post(&served.monitor).send_form([("preview", "zebra")]));
    let preview = Visitor::at(&format!("{}{}", served.base(), &preview.header("location")[3..]));
    preview.page().expect(200, "is inspected").expect(200, "nothing here counts");
    preview.hand_in(&right());
    // Of three pairs, everyone with the inspection leaves.
    let visitors = [(); 6].map(|()| served.join(""));
    let (leavers, stayers): (Vec<_>, Vec<_>) =
        visitors.iter().partition(|one| one.page().text.contains("is inspected"));
    stayers.iter().for_each(|one| drop(one.hand_in(&right())));
    let_pass(&lab, 61);
    assert_eq!(served.monitored("balance", 5), ["okapi|3|3|0|0", "zebra|0|0|0|3"]);
    for _ in 0..3 {
        served.join("").page().expect(200, "is inspected");
    }
    leavers[0].page().expect(200, "is inspected");
    assert_eq!(served.monitored("balance", 5), ["okapi|3|3|0|0", "zebra|4|0|4|2"]);
    let warnings = run(&lab, "run .");
    assert!(!warnings.contains("check"), "{warnings}");
    assert_eq!(lab.rows("out/grades.csv", &["verdict"]).len(), 9);
}

#[test]
fn someone_who_floods_the_server_is_refused_and_nobody_else() {
    let lab = lab(&[CONSENT, UPLOAD]);
    let served = serve(&lab);
    let (flooding, other) = (served.join(""), served.join(""));
    // On a slow machine one thread could stay within the rate, but many at once pass one of the two limits.
    let flood = || (0..1_000).map(|_| flooding.page()).find(|page| page.status != 200);
    let refusals = std::thread::scope(|threads| {
        Vec::from_iter((0..16).map(|_| threads.spawn(flood)))
            .into_iter()
            .flat_map(|one| one.join().unwrap())
            .collect::<Vec<_>>()
    });
    refusals[0].expect(429, "the limit is 20 requests a second");
    other.submit(&[("filler", &"x".repeat(300_000))]).expect(413, "the limit is 256 kB");
    other.submit(&AGREE).expect(200, "Download");
}
