// How web addresses are commonly laid out.
const anyOf = (list: string): string => list.trim().split(/\s+/).join('|')

/** Routes that take a sign-in token. */
export const SIGN_IN_ROUTE = new RegExp(
  `(?<![a-z])(?:${anyOf(`verif[a-z]* confirm[a-z]* activat[a-z]* reset[a-z]* recover[a-z]* invit[a-z]* magic[a-z]* log-?in sign[-_]?(?:in|up)
    o?auth authenticate authori[sz]e sso otp [a-z]*password[a-z]* passwd unlock validat[a-z]* oobcode
    bestaetig[a-z]* aktiv[a-z]* anmeld[a-z]* passwort connexion reinitialis[a-z]* restablecer recuper[a-z]* activ[aei]r ativar redefinir senha conferma`)})(?![a-z])`,
  'i',
)

/** Other routes whose next segment is a token. */
export const TOKEN_ROUTE = new RegExp(
  `^(?:[a-z]|${anyOf('go ln lk ml link links click track token tokens code key session sessions join accept claim approve redeem share secret access enter once setup register unsubscribe')})$`,
  'i',
)

export const SECRET_KEY =
  /token|code$|key$|secret|pass|pwd|^pw$|otp|^pin$|sig|auth|hash|nonce|ticket$|session|^sid$|jwt|magic|verif|confirm|reset|invit|activat|login|^state$|^[tck]$/

export const HARMLESS_KEYS = /^(?:utm_[a-z]+|id|p|q|s|v|hl|tab|ref|src|tag|cat|url|to|cc|day|sku)$/

export const SHORTENER = new RegExp(
  `^(?:[a-z\\d]{1,7}\\.(?:ly|gl|gd|gy|cc|to|ws|link|ms|st)|[a-z]{1,2}\\.(?:co|me)|${anyOf('tinyurl.com lnkd.in')}|(?:go|l|s|t|lnk|link|links|click|url|short|magic)\\..+\\..+|.+\\.(?:app|page)\\.link)$`,
  'i',
)

/** Sites and sections that publish pages, where "login" or "reset" is a topic and not a route. */
export const PUBLISHED = new RegExp(
  `^(?:docs?|help|support|developers?|learn|blog|wiki|news|kb)\\.|^(?:[a-z]+\\.)?(?:${anyOf('wikipedia.org stackoverflow.com reddit.com npmjs.com pypi.org arxiv.org')})/|/(?:${anyOf('docs? help blog wiki news articles? guides? kb faq hc posts? issues pull blob tree commits? releases merge_requests discussions pipelines builds -')})/(?!(?:verify|confirm|reset|invite|login)/[^/]+$)`,
  'i',
)

/** Long ids that are public by design: a commit, a post, a video, a product, a ticket. */
export const PUBLIC_ID =
  /\/(?:commits?|blob|tree)\/[\da-f]{7,40}(?![^/?])|\/compare\/[\da-f]{7,40}\.{2,3}[\da-f]{7,40}|\/(?:status|runs|jobs?|questions|articles?|issues|pull|items?|products?|orders?|invoices?|tickets?|browse)\/[A-Z]{0,6}-?\d{1,19}(?![^/?-])|\/dp\/[A-Z\d]{10}(?![^/?])|(?<=^\/watch\?)v=[\w-]{11}(?![^&])/

export const MEETING_LINK = new RegExp(
  `^(?:${anyOf(String.raw`
    (?:[\w-]+\.)?zoom(?:gov)?\.(?:us|com)/(?:[jws]/\d{9,12}|my/[\w.-]+)
    meet\.google\.com/[a-z]{3}-[a-z]{4}-[a-z]{3}
    teams\.(?:microsoft|live)\.(?:com|us)/(?:l/meetup-join/[^/]+/\d+|meet/\d+)
    [\w-]+\.webex\.com/(?:[\w-]+/j\.php|(?:meet|join)/[\w.-]+)
    (?:meet\.jit\.si|(?:[\w-]+\.)?whereby\.com|meet\.goto\.com|gotomeet\.me)/[\w-]+
    (?:global|app)\.gotomeeting\.com/join/\d+
    (?:chime\.aws|bluejeans\.com|v\.ringcentral\.com/join)/\d+
    meeting\.tencent\.com/dm/\w+
    telemost\.yandex\.(?:ru|com)/j/\d+`)})/?$`,
  'i',
)

/** What a meeting link needs to open its meeting. Any other parameter may sign its holder in. */
export const MEETING_KEYS = /^(?:pwd|p|context|mtid|hs|authuser|pli|from|omn|anon)$/

/** Names of pages and hosts, which are no token even on a sign-in route. */
export const ROUTE_WORDS = new Set(
  `about accept access account accounts action actions activate activation activity admin api app apps asp aspx auth
  authentication authorize billing blog browser callback cart center change check checkout click code com community confirm
  confirmation connect console contact cookies create customer dashboard default device devices docs download edit email
  emails en enter factor false faq features feedback forgot forgotten form get guide help home how htm html http https identity
  imprint inbox index info invitation invitations invite join jsp key keys legal link links log login logout lost magic mail
  main manage member members mfa mobile new news notifications oauth options org overview page password passwords
  php policies policy portal preferences pricing privacy profile realms recover recovery register request resend reset review
  safety secure security self service services session sessions set settings setup shop sign signin signup site sso
  start started status store subscribe subscriptions support team terms token tokens tos track true two unlock unsubscribe
  update user users verification verify view web welcome www your`.split(/\s+/),
)
