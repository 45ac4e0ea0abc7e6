# The domains that a secret variable may go to, by a word of its name. Token formats name further ones.
# A domain on which strangers can have a site, such as railway.app or workers.dev, is listed only by its API's host.

gh: github.com raw.githubusercontent.com ghcr.io
hf: huggingface.co hf.co
gemini: >-
  www.googleapis.com oauth2.googleapis.com maps.googleapis.com aiplatform.googleapis.com generativelanguage.googleapis.com
google gcp gcloud: googleapis.com
# Google's identity tokens are made for calling one's own deployed services.
identity: run.app cloudfunctions.net
claude: anthropic.com
cf cloudflare: api.cloudflare.com
azure: management.azure.com dev.azure.com openai.azure.com cognitiveservices.azure.com vault.azure.net graph.microsoft.com
dd datadog: datadoghq.com datadoghq.eu
jira confluence: atlassian.net atlassian.com
bitbucket: bitbucket.org
mailgun: mailgun.net
telegram: api.telegram.org
twine: pypi.org
cargo: crates.io
together: together.xyz together.ai
sonar: sonarcloud.io
tf tfe tfc terraform: app.terraform.io
railway: backboard.railway.app backboard.railway.com
fly: api.fly.io api.machines.dev
do: api.digitalocean.com
hcloud hetzner: api.hetzner.cloud hetzner.com
neon: console.neon.tech api.neon.tech neon.com
turso: api.turso.tech turso.io
circle circleci: circleci.com
expo: api.expo.dev exp.host
hubspot: api.hubapi.com
jina: jina.ai
firecrawl: api.firecrawl.dev
brave: api.search.brave.com
serper: serper.dev
exa: exa.ai
fal: fal.run fal.ai
wandb: wandb.ai
langsmith langchain: smith.langchain.com
postmark: api.postmarkapp.com
trigger: api.trigger.dev
convex: api.convex.dev convex.cloud
axiom: axiom.co
clerk: api.clerk.com api.clerk.dev
zoom: zoom.us
meta facebook fb whatsapp instagram: graph.facebook.com graph.instagram.com
youtube: www.googleapis.com youtube.googleapis.com
nvidia: api.nvidia.com
moonshot kimi: moonshot.ai moonshot.cn kimi.com
dashscope qwen: dashscope.aliyuncs.com dashscope-intl.aliyuncs.com
pd pagerduty: pagerduty.com
codeberg: codeberg.org
openweather openweathermap: api.openweathermap.org
tmdb: api.themoviedb.org
newsapi: newsapi.org
alphavantage: alphavantage.co
alpaca: alpaca.markets
fred: api.stlouisfed.org
xai grok: api.x.ai
zhipu glm zai: open.bigmodel.cn api.z.ai
siliconflow: siliconflow.cn siliconflow.com
minimax: api.minimax.io api.minimax.chat api.minimaxi.com
voyage: api.voyageai.com
inngest: inngest.com inn.gs
lemonsqueezy: api.lemonsqueezy.com
polar: api.polar.sh sandbox-api.polar.sh
loops: app.loops.so
feishu lark: open.feishu.cn open.larksuite.com
civitai: civitai.com
