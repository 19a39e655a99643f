import {parse} from 'tldts'

/** Providers that give out addresses under many country domains, such as yahoo.co.jp and hotmail.fr. */
const brands = new Set(
  `aol gmail gmx googlemail hotmail laposte live lycos mail msn outlook protonmail rambler rediffmail rocketmail
  tutanota windowslive yahoo yandex ymail yopmail zoho zohomail fastmail hushmail posteo mailinator guerrillamail
  freemail email inbox tiscali terra sina`.split(/\s+/),
)

/** Free mail, internet providers, forwarders, list hosts and gateways: anyone can get an address there. */
const domains = new Set(
  `10minutemail.com 126.com 139.com 163.com 189.cn 21cn.com abv.bg addy.io aim.com alice.it aliyun.com anonaddy.com
  anonaddy.me arcor.de att.net au.com bbox.fr bell.net bellsouth.net bigpond.com bigpond.net.au bk.ru bluewin.ch
  bol.com.br btinternet.com centrum.cz centurylink.net charter.net cock.li comcast.net cox.net daum.net disroot.org
  docomo.ne.jp duck.com earthlink.net europe.com ezweb.ne.jp foxmail.com free.fr freenet.de frontier.com
  googlegroups.com groups.io hanmail.net hey.com hinet.net i.ua icloud.com ig.com.br interia.pl internet.ru juno.com
  kakao.com kpnmail.nl libero.it list.ru mac.com mailbox.org maildrop.cc mailfence.com me.com mozmail.com myself.com
  nate.com naver.com netzero.net neuf.fr nifty.com ntlworld.com o2.pl onet.eu onet.pl op.pl optonline.net
  optusnet.com.au orange.es orange.fr orange.pl passinbox.com passmail.net pm.me pobox.com post.com post.cz
  privaterelay.appleid.com proton.ch proton.me qq.com riseup.net roadrunner.com rogers.com rr.com runbox.com sapo.pt
  sbcglobal.net seznam.cz sfr.fr sharklasers.com shaw.ca simplelogin.com sky.com skynet.be slmail.me softbank.ne.jp
  sohu.com startmail.com sympatico.ca t-online.at t-online.de t-online.hu talktalk.net telenet.be telus.net
  temp-mail.org tmomail.net trashmail.com tuta.com tuta.io tutamail.com ukr.net uol.com.br usa.com verizon.net
  virgilio.it virginmedia.com vk.com vtext.com walla.co.il wanadoo.fr web.de wp.eu wp.pl xs4all.nl xtra.co.nz ya.ru
  yeah.net ziggo.nl`.split(/\s+/),
)

/** Each host under these has an owner of its own: Microsoft 365's tenants, and RFC 2606's examples. */
const tenanted = new Set(['onmicrosoft', 'example'])

export function isPublicMailDomain(host: string): boolean {
  const {domain, domainWithoutSuffix} = parse(host)
  return domains.has(host) || domains.has(domain ?? '') || brands.has(domainWithoutSuffix ?? '')
}

/** The domain of the one organisation that has addresses at `host`. Undefined where unrelated people have them. */
export function organisationAt(host: string): string | undefined {
  if (isPublicMailDomain(host)) return undefined
  const {domain, domainWithoutSuffix} = parse(host, {allowPrivateDomains: true})
  if (!tenanted.has(domainWithoutSuffix ?? '')) return domain ?? host
  return host === domain ? undefined : host
}

/** `com`, `co.uk` and `github.io` have no one owner. */
export function isPublicSuffix(host: string): boolean {
  return parse(host, {allowPrivateDomains: true}).domain === null
}
