package agents

import "slices"

var table = slices.Concat(
	operator("Google", "https://developers.google.com/crawling/docs/crawlers-fetchers/google-common-crawlers",
		Agent{Token: "Googlebot", Purpose: ForSearch},
		Agent{Token: "Googlebot-Image", Purpose: ForSearch, Fallbacks: []string{"Googlebot"}},
		Agent{Token: "Googlebot-Video", Purpose: ForSearch, Fallbacks: []string{"Googlebot"}},
		Agent{Token: "Googlebot-News", Purpose: ForSearch, Fallbacks: []string{"Googlebot"}},
		Agent{Token: "Storebot-Google", Purpose: ForSearch},
		Agent{Token: "Google-InspectionTool", Purpose: ForOther, Fallbacks: []string{"Googlebot"}},
		Agent{Token: "Google-CloudVertexBot", Purpose: ForOther, Fallbacks: []string{"Googlebot"}},
		Agent{Token: "GoogleOther", Purpose: ForOther},
		Agent{Token: "GoogleOther-Image", Purpose: ForOther, Fallbacks: []string{"GoogleOther"}},
		Agent{Token: "GoogleOther-Video", Purpose: ForOther, Fallbacks: []string{"GoogleOther"}},
		Agent{Token: "Google-Extended", Purpose: ForTraining, Control: true}),
	operator("Google", "https://developers.google.com/crawling/docs/crawlers-fetchers/google-special-case-crawlers",
		Agent{Token: "APIs-Google", Purpose: ForOther, IgnoresStar: true},
		Agent{Token: "AdsBot-Google-Mobile", Purpose: ForAds, IgnoresStar: true},
		Agent{Token: "AdsBot-Google", Purpose: ForAds, IgnoresStar: true, SecondHand: true},
		Agent{Token: "Mediapartners-Google", Purpose: ForAds, IgnoresStar: true, SecondHand: true}),
	operator("Microsoft", "",
		Agent{Token: "bingbot", Purpose: ForSearch, Fallbacks: []string{"msnbot"}}),
	operator("Apple", "https://support.apple.com/en-us/119829",
		Agent{Token: "Applebot", Purpose: ForSearch, Fallbacks: []string{"Googlebot"}},
		Agent{Token: "Applebot-Extended", Purpose: ForTraining, Control: true}),
	operator("OpenAI", "https://developers.openai.com/api/docs/bots",
		Agent{Token: "GPTBot", Purpose: ForTraining},
		Agent{Token: "OAI-SearchBot", Purpose: ForSearch},
		Agent{Token: "ChatGPT-User", Purpose: ForUserRequest, Obeys: ObeysMayNot}),
	operator("Anthropic", "https://support.claude.com/en/articles/8896518",
		Agent{Token: "ClaudeBot", Purpose: ForTraining},
		Agent{Token: "Claude-SearchBot", Purpose: ForSearch},
		Agent{Token: "Claude-User", Purpose: ForUserRequest}),
	operator("Perplexity", "https://docs.perplexity.ai/docs/resources/perplexity-crawlers",
		Agent{Token: "PerplexityBot", Purpose: ForSearch, SecondHand: true},
		Agent{Token: "Perplexity-User", Purpose: ForUserRequest, Obeys: ObeysMayNot, SecondHand: true}),
	operator("Meta", "https://developers.facebook.com/docs/sharing/webmasters/web-crawlers",
		Agent{Token: "meta-externalagent", Purpose: ForTraining, SecondHand: true},
		Agent{Token: "meta-webindexer", Purpose: ForSearch, SecondHand: true},
		Agent{Token: "meta-externalfetcher", Purpose: ForUserRequest, Obeys: ObeysMayNot, SecondHand: true}),
	operator("Amazon", "https://developer.amazon.com/amazonbot",
		Agent{Token: "Amazonbot", Purpose: ForTraining, SecondHand: true},
		Agent{Token: "Amzn-SearchBot", Purpose: ForSearch, SecondHand: true},
		Agent{Token: "Amzn-User", Purpose: ForUserRequest, Obeys: ObeysMayNot, SecondHand: true}),
	operator("Common Crawl", "https://commoncrawl.org/ccbot",
		Agent{Token: "CCBot", Purpose: ForCorpus}),
	operator("DuckDuckGo", "",
		Agent{Token: "DuckDuckBot", Purpose: ForSearch},
		Agent{Token: "DuckAssistBot", Purpose: ForAnswers}),
	operator("ByteDance", "",
		Agent{Token: "Bytespider", Purpose: ForOther, Obeys: ObeysUnstated, SecondHand: true}),
)

// operator fills in what its agents share. Crawlers obey unless they say otherwise.
func operator(name, page string, agents ...Agent) []Agent {
	for i := range agents {
		a := &agents[i]
		if a.Operator, a.Page = name, page; a.Obeys == "" && !a.Control {
			a.Obeys = ObeysYes
		}
	}
	return agents
}
