export function codeMail(code = '482913', extra = {}) {
  return {
    from: 'Acme <login@acme.example>',
    subject: 'Your sign-in code',
    text: `Your verification code is ${code}. It expires in 10 minutes.`,
    ...extra,
  }
}

export function ids(response) {
  return response.body.messages.map((message) => message.id)
}

export function searchPath(q, rest = {}) {
  return `/search?${new URLSearchParams({q, ...rest})}`
}

/** Follows page tokens to the end. */
export async function allPages(pm, q, rest = {}) {
  const pages = [await pm.get(searchPath(q, rest))]
  while (pages.at(-1).body.next_page_token)
    pages.push(await pm.get(searchPath(q, {...rest, page_token: pages.at(-1).body.next_page_token})))
  return pages
}
