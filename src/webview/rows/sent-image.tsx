import { useEffect, useState, type ReactNode } from 'react';
import { messageOf } from '../../common/errors';
import { Recent } from '../../common/recent';
import { Icon } from '../components/controls';
import { ask } from '../state/host';
import { currentScope } from './current-scope';

/** Few, since each can take megabytes. */
const addresses = new Recent<string>(12);

/** An image from the ledger. Its parent has a fixed size, so that nothing moves when it arrives. */
export function SentImage({ image, name }: { image: string; name: string }): ReactNode {
  const [address, setAddress] = useState(() => addresses.get(image));
  const [fault, setFault] = useState<string>();

  useEffect(() => {
    addressOf(image).then(setAddress, (error: unknown) => setFault(messageOf(error)));
  }, [image]);

  if (fault) {
    return <Icon name="warning" label={`${name}: ${fault}`} />;
  }
  return address ? (
    <img src={address} alt={name} onError={() => setFault('The image is damaged.')} />
  ) : (
    <Icon name="file-media" label={name} />
  );
}

async function addressOf(image: string): Promise<string> {
  let address = addresses.get(image);
  if (!address) {
    const { mimeType, data } = await ask({ type: 'readImage', scope: currentScope(), image });
    address = `data:${mimeType};base64,${data}`;
    addresses.set(image, address);
  }
  return address;
}
