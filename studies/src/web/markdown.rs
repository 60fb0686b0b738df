//! A researcher's Markdown as HTML.

use anyhow::Result;
use pulldown_cmark::{Event, Options, Parser, Tag, html};

/// HTML in the source is shown as text, and its comments are left out. `image` gives the address of each image.
pub fn markdown(source: &str, mut image: impl FnMut(&str) -> Result<String>) -> Result<String> {
    let (mut events, mut is_comment) = (Vec::new(), false);
    for event in Parser::new_ext(source, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
        match event {
            Event::Html(text) | Event::InlineHtml(text)
                if is_comment || text.trim_start().starts_with("<!--") =>
            {
                let after = text.split_once("-->").map(|(_, after)| after.to_owned());
                is_comment = after.is_none();
                events.extend(after.map(|after| Event::Text(after.into())));
            }
            Event::Html(text) | Event::InlineHtml(text) => events.push(Event::Text(text)),
            Event::Start(Tag::Image { link_type, dest_url, title, id }) => {
                events.push(Event::Start(Tag::Image {
                    link_type,
                    dest_url: image(&dest_url)?.into(),
                    title,
                    id,
                }));
            }
            event => events.push(event),
        }
    }
    let mut page = String::new();
    html::push_html(&mut page, events.into_iter());
    Ok(page)
}

#[cfg(test)]
mod tests {
    #[test]
    fn markup_is_text_and_comments_and_paths_stay_behind() {
        let source = "<!-- for the\ncontrol group -->\n\n*a* <b>c</b> ![d](control.png)";
        let page = super::markdown(source, |_| Ok("image/1".into())).unwrap();
        assert_eq!(page.trim(), r#"<p><em>a</em> &lt;b&gt;c&lt;/b&gt; <img src="image/1" alt="d" /></p>"#);
    }
}
