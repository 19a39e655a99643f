/** At gmail.com, dots in the name mean nothing and googlemail.com is the same domain. */
function mailboxOf(email: string): string {
  const name = /^(.*)@(gmail|googlemail)\.com$/.exec(email)?.[1]
  return name ? `${name.replaceAll('.', '')}@gmail.com` : email
}

export function isSameAccount(left: string, right: string): boolean {
  return mailboxOf(left) === mailboxOf(right)
}
